#pragma once

// Alpha and cuts: what a ray meets, in each frame of the block. Where frames disagree the path splits, and each
// branch carries the weights of its own frames. Passing a hole uses up no bounce.

#include "kernel/integrator/inside.h"
#include "kernel/integrator/trace.h"

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE Mask ignores(const Ray& ray, const SurfaceInteraction& point) {
    const Mask may = ray.has(skips_object);
    return any(may) ? may & (point.triangles.field(&KernelInstance::object) == ray.ignored) : may;
}

// Most paths either stop or pass, by chance. Strong camera rays do both, since noise in alpha cannot be denoised.
inline Float share_that_stops(const Wavefront& wave, const Material& material, const Paths& paths,
                              const SurfaceInteraction& point) {
    const Float alpha = coverage(material, point);
    if (material.alpha_mode != AlphaMode::blend) return alpha;
    const Ray& ray = paths.ray;
    const Float random =
        ray.sampler
            .pair((ray.state >> std::countr_zero(uint32_t{one_pass}) << 7) + ray.bounces() + first_alpha_dimension)
            .x;
    const Mask splits = (ray.bounces() == 0U) & (min(alpha, 1.0f - alpha) * paths.strongest(wave.frames) > 0.05f);
    return select(splits, alpha, only(random < alpha, 1.0f));
}

inline void any_hit_paths(Wavefront& wave, const LayerStack& stack, const Paths& paths, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const Ray& ray = paths.ray;
    const SurfaceInteraction point(wave.data, base.attributes, paths.hit, ray.direction, 0.0f);
    Mask inside = Mask::of(encloses(wave.data, stack)) & active & ~point.front & ~ignores(ray, point);
    if (any(inside)) {
        // Where a back face is eaten in every frame, it does not matter how the ray came there.
        Mask remains = inside;
        if (wave.data.knows_remains)
            remains &= VisibleSurfaces(wave, stack, paths, point, inside, Mask::of(false)).show_any(wave.frames);
        inside = (inside & ~remains) | came_through_front(wave, paths, point, remains);
    }
    active = inside | pass_culled(wave, base, paths, point, active & ~inside);

    const Float alpha = only(active & ~ignores(ray, point), share_that_stops(wave, base.material, paths, point));
    const VisibleSurfaces visible(wave, stack, paths, point, alpha > 0.0f, inside);
    Paths branch;
    branch.ray = ray;
    branch.hit = paths.hit;
    visible.for_each_surface(stack, paths, alpha, branch, wave.frames,
                             [&](int surface, Mask found) { wave.push(path_surface, surface, branch, found); });

    active &= (alpha < 1.0f) | visible.in_any_frame(hole, wave.frames);
    if (!any(active)) return;
    for (int frame = 0; frame < wave.frames; ++frame) {
        branch.weights[frame] = paths.weights[frame] * select(visible.surfaces[frame] == hole, 1.0f, 1.0f - alpha);
    }
    // A hole in glass lets a path out of it, but not in.
    absorb(wave, branch, active, paths.hit.distance, 0U);
    branch.ray.media = media_beyond(ray.media, medium_left(base, point), point.front);
    const Mask passing = active & pass_hole(branch.ray, paths.hit);
    trace(wave, branch, passing, any(passing & (ray.bounces() > 0U)) ? Query::closest : Query::camera);
}

inline void any_hit_shadows(Wavefront& wave, const LayerStack& stack, Paths& shadow, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const Material& material = base.material;
    Ray& ray = shadow.ray;
    const SurfaceInteraction point(wave.data, base.attributes, shadow.hit, ray.direction, 0.0f);
    const Float alpha = only(~ignores(ray, point), coverage(material, point));
    const VisibleSurfaces visible(wave, stack, shadow, point, active & (alpha > 0.0f), Mask::of(false));

    // Frames in which the face is a hole must not enter its medium, so there they go on by themselves.
    Paths open;
    Mask parts_ways = Mask::of(false);
    if (wave.data.has_tinted_media && !stack.cuts.empty()) {
        shadow.copy_to(open, wave.frames);
        parts_ways = active & visible.keep(hole, shadow, 1.0f, open, wave.frames);
    }
    Mask met_glass = Mask::of(false);
    UInt medium = 0U;
    Vec3 kept[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) {
        kept[frame] = Vec3(select(visible.surfaces[frame] == hole, only(~parts_ways, 1.0f), 1.0f - alpha));
    }
    for (int index = stack.surface; index < stack.surfaces_end; ++index) {
        const Surface& glass = wave.data.surfaces[index];
        if (glass.material.transmission == 0) continue;
        const Mask shows = visible.in_any_frame(index, wave.frames);
        const Vec3 through = straight_transmittance(glass.material, point, ray.direction) * (alpha * ray.pdf);
        met_glass |= shows & (max_component(through) > 0.0f);
        medium = select(shows, UInt(glass.medium), medium);
        for (int frame = 0; frame < wave.frames; ++frame)
            kept[frame] += only(visible.surfaces[frame] == UInt(index), through);
    }
    for (int frame = 0; frame < wave.frames; ++frame) shadow.weights[frame] *= kept[frame];
    ray.pdf = select(met_glass, 1.0f, ray.pdf);

    const auto go_on = [&](Paths& rays, Mask wanted, UInt crossed) {
        absorb(wave, rays, wanted, rays.hit.distance, select(point.front, UInt(0U), crossed));
        rays.ray.media =
            media_beyond(rays.ray.media, select(crossed == 0U, medium_left(base, point), crossed), point.front);
        wanted &= (rays.strongest(wave.frames) > 0.0f) & pass_hole(rays.ray, rays.hit);
        if (any(wanted)) walk_shadow(wave, rays, wanted);
    };
    go_on(shadow, active, medium);
    if (any(parts_ways)) go_on(open, parts_ways, 0U);
}

inline void any_hit_emitters(Wavefront& wave, const LayerStack& stack, Paths& samples, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    const SurfaceInteraction point(wave.data, base.attributes, samples.hit, samples.ray.direction, 0.0f);
    const Float alpha = only(~ignores(samples.ray, point), coverage(base.material, point));

    Paths branch;
    branch.ray = samples.ray;
    branch.hit = samples.hit;
    VisibleSurfaces(wave, stack, samples, point, active & (alpha > 0.0f), Mask::of(false))
        .for_each_surface(stack, samples, alpha, branch, wave.frames, [&](int surface, Mask found) {
            const Surface& shown = wave.data.surfaces[surface];
            if (emits(shown.material) || shown.has_lit_overlay) wave.push(emitter_surface, surface, branch, found);
        });
}

}  // namespace hoarfrost::HOARFROST_ISA
