#pragma once

#include "kernel/integrator/wavefront.h"
#include "kernel/sprite.h"

namespace hoarfrost::HOARFROST_ISA {

// Over half the width that bloom fades in, since flames reach close to the edge.
inline Float edge_fade(const Wavefront& wave, const Ray& ray) {
    const Sampling& sampling = wave.sampling;
    if (sampling.edge_fade <= 0) return 1.0f;
    const auto [x, y] = wave.place_of(ray.cell >> 1);
    const auto kept = [&](UInt at, int size) {
        return smoothstep(0, 0.5f * sampling.edge_fade, to_float(min(at, UInt(size - 1) - at)));
    };
    return kept(x, sampling.size.x) * kept(y, sampling.size.y);
}

// Adds the light of the sprites within the span. Rough surfaces go without, since they would find only fireflies.
[[gnu::noinline]] inline void gather_sprites(Wavefront& wave, const Paths& paths, Mask active, const Span& span) {
    const Ray& ray = paths.ray;
    active &= ~ray.has(rough_bounce) & ~ray.has(on_catcher);
    if (!any(active)) return;
    Vec3 sums[max_block];
    for (int frame = 0; frame < wave.frames; ++frame) sums[frame] = Vec3(0.0f);
    bool found = false;
    SpriteMarks& marks = wave.sprite_marks();
    marks.clear(wave.data.sprites.size());
    wave.rays.visit_sprites(ray, span, active, [&](uint32_t index) {
        if (!marks.mark(index)) return;
        const Sprite& sprite = wave.data.sprites[index];
        sums[sprite.frame] += sprite_light(sprite, ray.origin, ray.direction, span.near, span.far);
        found = true;
    });
    if (!found) return;
    const Float kept = edge_fade(wave, ray);
    const auto light = [&](int frame) { return sums[frame] * kept; };
    const Mask direct = ray.bounces() == 0U;
    wave.film.add(ray, UInt(slot_backdrop), active & direct,
                  [&](int frame) { return with_w(paths.weights[frame] * light(frame), 0.0f); });
    if (any(active & ~direct)) wave.add_light(paths, active & ~direct, Mask::of(true), light);
}

}  // namespace hoarfrost::HOARFROST_ISA
