#pragma once

#include "kernel/integrator/wavefront.h"
#include "kernel/sprite.h"

namespace hoarfrost::HOARFROST_ISA {

// The distances to the picture's nearest edges, in widths of its edge fade.
inline Vec2 edge_distances(const Wavefront& wave, const Ray& ray) {
    const Sampling& sampling = wave.sampling;
    if (sampling.edge_fade <= 0) return {infinity, infinity};
    const auto [x, y] = wave.place_of(ray.cell >> 1);
    const auto distance = [&](UInt at, int size) {
        return to_float(min(at, UInt(size - 1) - at)) / sampling.edge_fade;
    };
    return {distance(x, sampling.size.x), distance(y, sampling.size.y)};
}

// Adds the light of the sprites between `near` and the hits, and dims what lies beyond. Rough surfaces go without,
// since they would find only fireflies.
[[gnu::noinline]] inline void gather_sprites(Wavefront& wave, Paths& paths, Mask active, Float near) {
    const Ray& ray = paths.ray;
    active &= ~ray.has(rough_bounce) & ~ray.has(on_catcher);
    if (!any(active)) return;
    MetSprites& met = wave.met_sprites();
    met.clear(wave.data.sprites.size());
    wave.rays.visit_sprites(ray, {near, paths.hit.distance}, active, [&](uint32_t index) { met.add(index); });
    if (met.empty()) return;

    // A hit that may turn out to be a hole must leave no mark in smoke.
    Float surface = infinity;
    wave.dispatch(paths, active & (paths.hit.instance != no_instance),
                  [&](int /*index*/, const LayerStack& stack, Mask same) {
                      if (!stack.needs_any_hit) surface = select(same, paths.hit.distance, surface);
                  });
    const Vec2 edges = edge_distances(wave, ray);
    Vec3 sums[max_block];
    Float passed[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) sums[frame] = Vec3(0.0f), passed[frame] = 1.0f;
    const int lane = first_lane(active);
    for (const auto [distance, index] : met.nearest_first(wave.data.sprites.data(), Floats(ray.origin.x)[lane],
                                                          Floats(ray.origin.y)[lane], Floats(ray.origin.z)[lane])) {
        const Sprite& sprite = wave.data.sprites[index];
        const float fade = sprite.shape == Sprite::Shape::puff ? 2 : 0.5f;
        const Float kept = only(active, smoothstep(0, fade, edges.x) * smoothstep(0, fade, edges.y));
        const Quad light = sprite_light(sprite, ray.origin, ray.direction, {near, paths.hit.distance}, surface);
        sums[sprite.frame] += Vec3(light) * (kept * passed[sprite.frame]);
        if (sprite.density > 0) passed[sprite.frame] *= exp(-light.w * kept);
    }
    const auto light = [&](int frame) { return sums[frame]; };
    const Mask direct = ray.bounces() == 0U;
    wave.film.add(ray, UInt(slot_backdrop), active & direct,
                  [&](int frame) { return with_w(paths.weights[frame] * light(frame), 0.0f); });
    if (any(active & ~direct)) wave.add_light(paths, active & ~direct, Mask::of(true), light);
    for (int frame = 0; frame < wave.frames; ++frame) paths.weights[frame] *= passed[frame];
}

}  // namespace hoarfrost::HOARFROST_ISA
