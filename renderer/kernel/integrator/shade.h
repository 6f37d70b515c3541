#pragma once

// What happens where a path, or a sample of a glowing mesh, meets a surface.

#include "kernel/integrator/hit_data.h"
#include "kernel/integrator/scatter.h"
#include "kernel/material.h"

namespace hoarfrost::HOARFROST_ISA {

// Calls visit(pattern, state) for each frost on the surface, bottom first; state(frame) is a FrostState.
template <class Visit>
HOARFROST_INLINE void for_each_frost(const Wavefront& wave, const Surface& surface, const SurfaceInteraction& point,
                                     Mask active, Float cos_view, const Visit& visit) {
    if (!any(active & point.front)) return;
    for (const int index : surface.frosts) {
        const FrostData& layer = wave.data.frosts[index];
        const FrostPattern pattern(layer, point.pattern_position(layer.mesh_space));
        visit(pattern, [&](int frame) {
            const FrostState state = frost_state(pattern, layer.frames[frame], point.position.y, cos_view);
            return FrostState{only(point.front, state.alpha), state.emission};
        });
    }
}

// The surface's own emission, weighted against sampling it as a light.
inline Vec3 own_emission(const FrameData& data, const Surface& surface, const Paths& paths,
                         const SurfaceInteraction& point, const Vec3& color, Mask active) {
    const Ray& ray = paths.ray;
    // An unlit surface shows in mirrors, but lights nothing.
    if (surface.material.unlit) return only(~ray.has(rough_bounce), color);
    if (!emits(surface.material)) return Vec3(0.0f);
    const Float density = emitter_density(point.triangles, paths.hit, active & (ray.bounces() > 0U));
    const Vec3 radiance = emission(surface.material, point, ray.direction);
    const Float share =
        select(ray.has(rough_bounce | refracted) & (density > 0.0f), refracted_share(data.glow_cap, radiance), 1.0f);
    return radiance *
           (share * mis_weight(ray.pdf, to_solid_angle(density, paths.hit.distance, dot(point.facing, ray.direction))));
}

// Paths that see a shadow catcher show the backdrop, and go on to measure how the light there has changed.
inline Mask enter_catcher(Wavefront& wave, const Surface& surface, Paths& paths, const SurfaceInteraction& point,
                          Mask seen) {
    show_backdrop(wave, paths, seen);
    const Float fade = 1.0f - smoothstep(0.15f, 0.5f, length(point.pattern_position(false) * Vec3(surface.fade_scale)));
    for (int frame = 0; frame < wave.frames; ++frame) {
        paths.weights[frame] = select(seen, Vec3(min_component(paths.weights[frame]) * fade), paths.weights[frame]);
    }
    const Mask caught = seen & (fade > 0.0f);
    wave.film.add(paths.ray, UInt(slot_catcher_shade), caught,
                  [&](int frame) { return with_w(Vec3(0.0f), paths.weights[frame].x); });
    paths.ray.state = select(caught, paths.ray.state | (on_catcher | leaving_catcher), paths.ray.state);
    return caught;
}

inline bool is_clear_glass(const Surface& surface) {
    const Material& material = surface.material;
    return material.transmission >= 0.9f && material.roughness <= 0.1f && material.metallic <= 0.1f &&
           !material.transmission_texture && !material.glossiness && surface.frosts.empty();
}

// What the camera sees of a surface in each frame, before any light falls on it.
struct Look {
    Vec3 own_emission;
    Vec3 emission[max_block];
    Vec3 albedo[max_block];
};

inline void record_first_hit(Wavefront& wave, const Surface& surface, const Paths& paths,
                             const SurfaceInteraction& point, const OverlayMix& bsdf, const Look& look, Mask first) {
    const auto seen = [&](int frame, const Vec3& value, Float w) {
        return with_w(value * paths.weights[frame].x, w * paths.weights[frame].x);
    };
    const bool border = surface.role == Surface::Role::border || surface.role == Surface::Role::inside_border;
    if (border || bsdf.overlays() > 0 || surface.material.unlit || emits(surface.material)) {
        wave.film.add(paths.ray, UInt(slot_emission), first,
                      [&](int frame) { return seen(frame, look.emission[frame], border ? 1.0f : 0.0f); });
    }
    if (surface.material.unlit) {
        wave.film.add(paths.ray, UInt(slot_unlit), first, [&](int frame) {
            const Float bare = 1.0f - bsdf.coverage(frame);
            return seen(frame, look.own_emission * bare, bare);
        });
    }
    if (wave.film.has_guides()) {
        wave.film.add(paths.ray, UInt(slot_albedo), first,
                      [&](int frame) { return seen(frame, look.albedo[frame], bsdf.coverage(frame)); });
        wave.film.add(paths.ray, UInt(slot_normal), first,
                      [&](int frame) { return seen(frame, bsdf.base().normal(), 1.0f); });
    }
    if (wave.film.has_hit_data()) record_hit_data(wave, paths, point, first);
}

inline void shade(Wavefront& wave, const Surface& surface, Paths& paths, Mask active) {
    Ray& ray = paths.ray;
    const Material& material = surface.material;
    LightDraw lights(wave.data, ray);
    SurfaceInteraction point(wave.data, surface.attributes, paths.hit, ray.direction, wave.beam_width(paths));
    active = pass_culled(wave, surface, paths, point, active);
    Mask first = active & (ray.bounces() == 0U);
    ray.state = ray.state & ~uint32_t{leaving_catcher | skips_object | culling};

    if (surface.role == Surface::Role::catcher && any(active & ray.has(camera_path))) {
        const Mask seen = active & ray.has(camera_path);
        wave.add_late_albedo(paths, seen, [](int /*frame*/) { return Vec3(1.0f); });
        ray.set(unguided, ray.has(unguided) & ~seen);
        active = (active & ~seen) | enter_catcher(wave, surface, paths, point, seen);
        first = Mask::of(false);
    }
    if (!any(active)) return;
    absorb(wave, paths, active & ~first, paths.hit.distance, medium_left(surface, point));

    const Vec3 wo = -ray.direction;
    const Vec3 color = base_color(material, point);
    Look look;
    look.own_emission = own_emission(wave.data, surface, paths, point, color, active);
    for (int frame = 0; frame < wave.frames; ++frame)
        look.emission[frame] = look.own_emission, look.albedo[frame] = color;

    SurfaceInteraction::Smooth smooth = point.smooth();
    if (surface.role == Surface::Role::inside || surface.role == Surface::Role::inside_border) {
        // The inside of a cut faces the ray, and its own object does not shadow it.
        smooth.normal = -wo;
        point.turn_to(wo);
        ray.state = ray.state | UInt(skips_object);
        ray.ignored = point.triangles.field(&KernelInstance::object);
    }
    if (is_sampled(wave.data.environment)) lights.sky.find_column(*wave.data.environment.map);
    const Bsdf base =
        make_bsdf(material, point, color, smooth.normal, wo, crossing_at(wave.data, surface, ray, point.front));
    OverlayMix bsdf(base);
    for_each_frost(wave, surface, point, active, dot(smooth.normal, wo), [&](const FrostPattern& pattern, auto state) {
        OverlayMix::Overlay& overlay = bsdf.next_overlay();
        Float least = 1.0f, most = 0.0f;
        for (int frame = 0; frame < wave.frames; ++frame) {
            const FrostState frost = state(frame);
            overlay.coverage[frame] = frost.alpha;
            least = min(least, frost.alpha);
            most = max(most, frost.alpha);
            look.emission[frame] = mix(look.emission[frame], frost.emission, frost.alpha);
            look.albedo[frame] = mix(look.albedo[frame], pattern.albedo, frost.alpha);
        }
        if (!any(active & (most > 0.0f))) return;
        overlay.lobe = frost_lobe(pattern, shading_normal(point, smooth.normal, wo), wo);
        bsdf.add_coat(least, most);
    });

    if (is_clear_glass(surface)) {
        for (int frame = 0; frame < wave.frames; ++frame) look.albedo[frame] = Vec3(0.0f);
        ray.set(unguided, ray.has(unguided) | first);
    } else {
        wave.add_late_albedo(paths, active, [&](int frame) { return look.albedo[frame]; });
        ray.state = ray.state & ~uint32_t{unguided};
    }
    if (any(first)) record_first_hit(wave, surface, paths, point, bsdf, look, first);
    if ((bsdf.overlays() > 0 || material.unlit || emits(material)) && any(active & ~first)) {
        wave.add_light(paths, active & ~first, active, [&](int frame) { return look.emission[frame]; });
    }

    // A catcher takes shadows, glow and light through glass. Light that objects reflect would only stain the page.
    active &= (ray.bounces() < UInt(wave.sampling.bounces)) &
              (~ray.has(on_catcher) | ray.has(leaving_catcher) | Mask::of(base.has_glass()));
    if (!any(active)) return;
    Scatter scatter(wave, paths, active, point, smooth.bulge, bsdf, surface);
    scatter.sample_lights(lights);
    scatter.sample_bsdf();
}

// Finds the radiance of points that were sampled as lights, and sends their shadow rays.
inline void shade_emitters(Wavefront& wave, const Surface& surface, Paths& samples, Mask active) {
    Ray& ray = samples.ray;
    const SurfaceInteraction point(wave.data, surface.attributes, samples.hit, ray.direction, wave.beam_width(samples));
    const Vec3 radiance = emission(surface.material, point, ray.direction);
    const Float refracts = refracted_share(wave.data.glow_cap, radiance);
    ray.pdf *= 1.0f - refracts;
    const Vec3 carried = radiance * select(ray.has(rough_bounce | refracted), refracts, 1.0f);
    for (int frame = 0; frame < wave.frames; ++frame) samples.weights[frame] *= carried;
    if (!surface.frosts.empty()) {
        const Float cos_view = -dot(point.smooth().normal, ray.direction);
        for_each_frost(wave, surface, point, active, cos_view, [&](const FrostPattern& /*pattern*/, auto state) {
            for (int frame = 0; frame < wave.frames; ++frame) samples.weights[frame] *= 1.0f - state(frame).alpha;
        });
    }
    const Float margin = mul_add(max_component(abs(ray.origin)) + ray.end, 0x1p-20f, point.clearance());
    const Vec3 to_light = mul_add(point.facing, margin, point.position) - ray.origin;
    ray.state = ray.state | UInt(from_emitter);
    ray.end = length(to_light);
    ray.direction = to_light / ray.end;
    active &= samples.strongest(wave.frames) > 0.0f;
    if (any(active)) trace_shadow(wave, samples, active);
}

}  // namespace hoarfrost::HOARFROST_ISA
