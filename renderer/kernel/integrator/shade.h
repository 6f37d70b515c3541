#pragma once

// What happens where a path, or a sample of a glowing mesh, meets a surface.

#include "kernel/effect.h"
#include "kernel/integrator/catcher.h"
#include "kernel/integrator/first_hit.h"
#include "kernel/integrator/scatter.h"
#include "kernel/shader_material.h"

namespace hoarfrost::HOARFROST_ISA {

// Calls visit(layer, overlay) for each overlay that may cover the points, bottom first.
template <class Visit>
HOARFROST_INLINE void for_each_overlay(const FrameData& data, const Surface& surface, const ShadingPoint& at,
                                       const Visit& visit) {
    for (const int index : surface.overlays) {
        const LayerData& layer = data.layers[index];
        Overlay overlay(at);
        if (kernel_of(layer).overlay(layer.values.get(), at, overlay)) visit(layer, overlay);
    }
}

// Light sampling knows one radiance for a point, whichever frame it is for and however much an overlay covers.
inline Vec3 typical_radiance(const FrameData& data, const Surface& surface, const Vec3& own) {
    float glow = surface.shader >= 0 ? data.layers[surface.shader].glow : 0;
    for (size_t i = 0; surface.has_lit_overlay && i < surface.overlays.size(); ++i)
        glow += data.layers[surface.overlays[i]].glow;
    return own + Vec3(glow);
}

// What a path that hits a glowing surface keeps of its light, since that is sampled too.
inline Float emission_weight(const FrameData& data, const Surface& surface, const Paths& paths,
                             const SurfaceInteraction& point, const Vec3& own, Mask active) {
    const Ray& ray = paths.ray;
    const Float density = emitter_density(point.triangles, paths.hit, active & (ray.bounces() > 0U));
    const Float share = select(ray.has(rough_bounce | refracted) & (density > 0.0f),
                               refracted_share(data.glow_cap, typical_radiance(data, surface, own)), 1.0f);
    return share * mis_weight(ray.pdf, to_solid_angle(density, paths.hit.distance, dot(point.facing, ray.direction)));
}

inline Vec3 own_emission(const Surface& surface, const SurfaceInteraction& point, const Vec3& direction) {
    if (!emits(surface.material) || surface.material.unlit) return Vec3(0.0f);
    const Vec3 radiance = emission(surface.material, point, direction);
    return surface.colors_glow ? radiance * Vec3(point.vertex_color()) : radiance;
}

inline bool is_clear_glass(const Surface& surface) {
    const Material& material = surface.material;
    return material.transmission >= 0.9f && material.roughness <= 0.1f && material.metallic <= 0.1f &&
           !material.transmission_texture && !material.glossiness && surface.overlays.empty();
}

// What a ray finds of a layer's emission. `emitted` is its weight against sampling that as a light.
HOARFROST_INLINE Vec3 weighted_emission(const LayerData& layer, const Vec3& emission, Float emitted, const Ray& ray) {
    if (layer.glow == 0) return emission;
    const Vec3 cast = cast_light(layer, emission),
               weighted = cast * (emitted * select(ray.has(camera_path), Float(1.0f), layer.spill));
    return layer.glow_floor == 0 ? weighted : weighted + only(~ray.has(rough_bounce), emission - cast);
}

// Sets each frame's emission and albedo, and makes `color` as bright as any of the latter.
inline Bsdf run_shader(const FrameData& data, const ShadingPoint& at, const Ray& ray, Float emitted, Look& look,
                       Vec3& color) {
    const LayerData& layer = data.layers[at.surface.shader];
    Overlay own(at);
    kernel_of(layer).overlay(layer.values.get(), at, own);
    for (int frame = 0; frame < at.frames; ++frame) {
        look.emission[frame] = weighted_emission(layer, own.emission[frame], emitted, ray);
        const Vec3& albedo = look.albedo[frame] = own.albedo[frame];
        color = {max(color.x, albedo.x), max(color.y, albedo.y), max(color.z, albedo.z)};
    }
    look.is_lit = own.is_lit;
    return make_bsdf(own, at.point, color, at.normal, at.wo);
}

inline void add_overlay(const LayerData& layer, const Overlay& overlay, const ShadingPoint& at, const Ray& ray,
                        Float emitted, Look& look, OverlayMix& bsdf) {
    const Float* hides = overlay.hidden();
    for (int frame = 0; frame < at.frames; ++frame) {
        const Float kept = 1.0f - hides[frame], coverage = overlay.coverage[frame];
        look.emission[frame] = mul_add(look.emission[frame], kept,
                                       weighted_emission(layer, overlay.emission[frame], emitted, ray) * coverage);
        look.albedo[frame] = mul_add(look.albedo[frame], kept, overlay.albedo[frame] * coverage);
    }
    for (int frame = 0; overlay.has_relief && frame < at.frames; ++frame) {
        look.normal[frame] =
            mix(look.normal[frame], select(at.point.front, overlay.normal, -overlay.normal), hides[frame]);
    }
    look.glows |= any(at.active & in_any_frame(overlay.coverage, at.frames));
    look.is_lit |= overlay.is_lit;
    if (!overlay.is_lit && !any(in_any_frame(hides, at.frames))) return;
    bsdf.add(overlay.coverage, hides, overlay.albedo, at.frames, at.active, layer.pass, [&](const Vec3& albedo) {
        return Opaque(shading_normal(at.point, overlay.normal, at.wo), at.wo, lobe_inputs(overlay, albedo));
    });
}

inline void shade(Wavefront& wave, const Surface& surface, Paths& paths, Mask active) {
    Ray& ray = paths.ray;
    const Material& material = surface.material;
    // A catcher's light is smoothed later, and clear glass has next to none to sample.
    const bool shows_noise = surface.role != Surface::Role::catcher && !is_clear_glass(surface);
    LightDraw lights(wave.data.environment, ray, Mask::of(shows_noise) & active & (ray.bounces() == 0U));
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
    Vec3 color = base_color(material, point);
    Look look;
    look.glows = material.unlit || emits(material) || (surface.shader >= 0 && surface.has_lit_overlay);
    look.own_emission = own_emission(surface, point, ray.direction);
    const Float emitted = emits(material) || surface.has_lit_overlay
                              ? emission_weight(wave.data, surface, paths, point, look.own_emission, active)
                              : 1.0f;
    // An unlit surface shows in mirrors, but lights nothing.
    look.own_emission = material.unlit ? only(~ray.has(rough_bounce), color) : look.own_emission * emitted;
    for (int frame = 0; frame < wave.frames; ++frame)
        look.emission[frame] = look.own_emission, look.albedo[frame] = color;

    SurfaceInteraction::Smooth smooth = point.smooth();
    if (surface.role == Surface::Role::inside) {
        // The inside of a cut faces the ray, and its own object does not shadow it.
        smooth.normal = -wo;
        point.turn_to(wo);
        ray.state = ray.state | UInt(skips_object);
        ray.ignored = point.triangles.field(&KernelInstance::object);
    }
    lights.find_columns(wave.data.environment);
    const Bsdf base =
        surface.shader >= 0
            ? run_shader(wave.data, {surface, point, smooth.normal, smooth.normal, color, wo, active, wave.frames}, ray,
                         emitted, look, color)
            : make_bsdf(material, point, color, smooth.normal, wo, crossing_at(wave.data, surface, ray, point.front));
    OverlayMix bsdf(base);
    if (surface.shader >= 0 && wave.frames > 1) bsdf.vary_base(look.albedo, color, wave.frames);
    for (int frame = 0; frame < wave.frames; ++frame) look.normal[frame] = base.normal();
    const ShadingPoint at{surface, point, smooth.normal, select(point.front, base.normal(), -base.normal()),
                          color,   wo,    active,        wave.frames};
    for_each_overlay(wave.data, surface, at, [&](const LayerData& layer, const Overlay& overlay) {
        add_overlay(layer, overlay, at, ray, emitted, look, bsdf);
    });

    if (is_clear_glass(surface)) {
        for (int frame = 0; frame < wave.frames; ++frame) look.albedo[frame] = Vec3(0.0f);
        ray.set(unguided, ray.has(unguided) | first);
    } else {
        wave.add_late_albedo(paths, active, [&](int frame) { return look.albedo[frame]; });
        ray.state = ray.state & ~uint32_t{unguided};
    }
    if (any(first)) record_first_hit(wave, surface, paths, point, bsdf, look, first);
    if (look.glows && any(active & ~first)) {
        wave.add_light(paths, active & ~first, active, [&](int frame) { return look.emission[frame]; });
    }

    // A catcher takes shadows, glow and light through glass. Light that objects reflect would only stain the page.
    active &= (ray.bounces() < UInt(wave.sampling.bounces)) &
              (~ray.has(on_catcher) | ray.has(leaving_catcher) | Mask::of(base.has_glass()));
    if (!any(active) || !look.is_lit) return;
    Scatter scatter(wave, paths, active, point, smooth.bulge, bsdf, surface);
    scatter.sample_lights(lights);
    scatter.sample_bsdf();
}

// Finds the radiance of points that were sampled as lights, and sends their shadow rays.
inline void shade_emitters(Wavefront& wave, const Surface& surface, Paths& samples, Mask active) {
    Ray& ray = samples.ray;
    const SurfaceInteraction point(wave.data, surface.attributes, samples.hit, ray.direction, wave.beam_width(samples));
    const Vec3 own = own_emission(surface, point, ray.direction);
    Vec3 radiance[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) radiance[frame] = own;
    if (!surface.overlays.empty() || surface.shader >= 0) {
        const Vec3 normal = point.smooth().normal;
        const ShadingPoint at{surface, point, normal, normal, Vec3(0.0f), -ray.direction, active, wave.frames, true};
        if (surface.shader >= 0) {
            const LayerData& layer = wave.data.layers[surface.shader];
            Overlay look(at);
            kernel_of(layer).overlay(layer.values.get(), at, look);
            for (int frame = 0; frame < wave.frames; ++frame) radiance[frame] = cast_light(layer, look.emission[frame]);
        }
        for_each_overlay(wave.data, surface, at, [&](const LayerData& layer, const Overlay& overlay) {
            const float spill = layer.glow > 0 ? layer.spill : 0;
            for (int frame = 0; frame < wave.frames; ++frame) {
                radiance[frame] =
                    mul_add(radiance[frame], 1.0f - overlay.hidden()[frame],
                            cast_light(layer, overlay.emission[frame]) * (spill * overlay.coverage[frame]));
            }
        });
    }
    const Float refracts = refracted_share(wave.data.glow_cap, typical_radiance(wave.data, surface, own));
    ray.pdf *= 1.0f - refracts;
    const Float carried = select(ray.has(rough_bounce | refracted), refracts, 1.0f);
    for (int frame = 0; frame < wave.frames; ++frame) samples.weights[frame] *= radiance[frame] * carried;

    const Float margin = mul_add(max_component(abs(ray.origin)) + ray.end, 0x1p-20f, point.clearance());
    const Vec3 to_light = mul_add(point.facing, margin, point.position) - ray.origin;
    ray.state = ray.state | UInt(from_emitter);
    ray.end = length(to_light);
    ray.direction = to_light / ray.end;
    active &= samples.strongest(wave.frames) > 0.0f;
    if (any(active)) trace_shadow(wave, samples, active);
}

}  // namespace hoarfrost::HOARFROST_ISA
