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

// Most paths either stop or pass, by chance. Strong camera rays do both, since noise in alpha cannot be denoised; nor
// can that in a shader's glow, which may be bright however faint its alpha.
inline void settle_by_chance(const Wavefront& wave, const Surface& surface, const Paths& paths, Opacity& opacity) {
    if (surface.material.alpha_mode != AlphaMode::blend) return;
    const Ray& ray = paths.ray;
    const Float random =
        ray.sampler
            .pair((ray.state >> std::countr_zero(uint32_t{one_pass}) << 7) + ray.bounces() + first_alpha_dimension)
            .x;
    const Float lesser_share = surface.shader >= 0 ? 1.0f : min(opacity.coverage[0], 1.0f - opacity.hides[0]);
    const Mask splits = (ray.bounces() == 0U) & (lesser_share * paths.strongest(wave.frames) > 0.05f);
    for (int frame = 0; frame < wave.frames; ++frame) {
        for (Float* share : {&opacity.coverage[frame], &opacity.hides[frame]})
            *share = select(splits, *share, only(random < *share, 1.0f));
    }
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

    Opacity opacity;
    find_opacity(wave.data, base, point, ray.direction, active & ~ignores(ray, point), opacity);
    settle_by_chance(wave, base, paths, opacity);
    const VisibleSurfaces visible(wave, stack, paths, point, in_any_frame(opacity.coverage, wave.frames), inside);
    Paths branch;
    branch.ray = ray;
    branch.hit = paths.hit;
    visible.for_each_surface(stack, paths, opacity.coverage, branch, wave.frames,
                             [&](int surface, Mask found) { wave.push(path_surface, surface, branch, found); });

    Mask passes = Mask::of(false);
    for (int frame = 0; frame < wave.frames; ++frame) {
        branch.weights[frame] =
            paths.weights[frame] * select(visible.surfaces[frame] == hole, 1.0f, 1.0f - opacity.hides[frame]);
        passes |= max_component(branch.weights[frame]) > 0.0f;
    }
    active &= passes;
    if (!any(active)) return;
    // A hole in glass lets a path out of it, but not in.
    absorb(wave, branch, active, paths.hit.distance, 0U);
    branch.ray.media = media_beyond(ray.media, medium_left(base, point), point.front);
    const Mask passing = active & pass_hole(branch.ray, paths.hit);
    trace(wave, branch, passing, any(passing & (ray.bounces() > 0U)) ? Query::closest : Query::camera);
}

inline void any_hit_shadows(Wavefront& wave, const LayerStack& stack, Paths& shadow, Mask active) {
    const Surface& base = wave.data.surfaces[stack.surface];
    Ray& ray = shadow.ray;
    const SurfaceInteraction point(wave.data, base.attributes, shadow.hit, ray.direction, 0.0f);
    Opacity opacity;
    find_opacity(wave.data, base, point, ray.direction, active & ~ignores(ray, point), opacity);
    const VisibleSurfaces visible(wave, stack, shadow, point, in_any_frame(opacity.hides, wave.frames),
                                  Mask::of(false));

    // Frames in which the face is a hole must not enter its medium, so there they go on by themselves.
    Paths open;
    Mask parts_ways = Mask::of(false);
    if (wave.data.has_tinted_media && !stack.cuts.empty()) {
        shadow.copy_to(open, wave.frames);
        parts_ways = active & visible.keep(hole, shadow, nullptr, open, wave.frames);
    }
    Mask met_glass = Mask::of(false);
    UInt medium = 0U;
    Vec3 kept[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) {
        kept[frame] =
            Vec3(select(visible.surfaces[frame] == hole, only(~parts_ways, 1.0f), 1.0f - opacity.hides[frame]));
    }
    for (int index = stack.surface; index < stack.surfaces_end; ++index) {
        const Surface& glass = wave.data.surfaces[index];
        if (glass.material.transmission == 0) continue;
        const Mask shows = visible.in_any_frame(index, wave.frames);
        const Vec3 through = straight_transmittance(glass.material, point, ray.direction) * ray.pdf;
        met_glass |= shows & (max_component(through) > 0.0f);
        medium = select(shows, UInt(glass.medium), medium);
        for (int frame = 0; frame < wave.frames; ++frame)
            kept[frame] += only(visible.surfaces[frame] == UInt(index), through * opacity.hides[frame]);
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
    Opacity opacity;
    find_opacity(wave.data, base, point, samples.ray.direction, active & ~ignores(samples.ray, point), opacity);

    Paths branch;
    branch.ray = samples.ray;
    branch.hit = samples.hit;
    VisibleSurfaces(wave, stack, samples, point, in_any_frame(opacity.coverage, wave.frames), Mask::of(false))
        .for_each_surface(stack, samples, opacity.coverage, branch, wave.frames, [&](int surface, Mask found) {
            const Surface& shown = wave.data.surfaces[surface];
            if (emits(shown.material) || shown.has_lit_overlay) wave.push(emitter_surface, surface, branch, found);
        });
}

}  // namespace hoarfrost::HOARFROST_ISA
