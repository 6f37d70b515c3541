#pragma once

#include <cmath>
#include <cstring>

#include "kernel/integrator/wavefront.h"

namespace hoarfrost::HOARFROST_ISA {

// 1 at the sprite's brightest, and 0 or less outside it.
inline float sprite_depth(const Sprite& sprite, float u, float v) {
    const float x = 2 * u - 1, y = 2 * v - 1;
    if (sprite.shape == Sprite::Shape::square) return 1;
    if (sprite.shape == Sprite::Shape::spot) return 1 - x * x - y * y;
    if (sprite.shape == Sprite::Shape::star) return 1.15f * (1 - sqrtf(fabsf(x)) - sqrtf(fabsf(y)));
    const auto wave = [&](float turns) { return sinf(2 * pi * (sprite.phase + turns)); };
    const float middle = v * (0.5f * wave(-0.9f * v) + 0.16f * wave(sprite.phase - 2.3f * v));
    const float off_middle = (x - middle) / (2.1f * sqrtf(v) * (1 - v) * (1 - 0.4f * v) + 1e-6f);
    return (1 - off_middle * off_middle) * fminf(6 * v, 1) * (1 - 0.8f * v);
}

// Adds the light of the sprites within the span. Rough surfaces go without, since they would find only fireflies.
[[gnu::noinline]] inline void gather_sprites(Wavefront& wave, const Paths& paths, Mask active, const Span& span) {
    const Ray& ray = paths.ray;
    active &= ~ray.has(rough_bounce) & ~ray.has(on_catcher);
    if (!any(active)) return;
    float sums[max_block][3][lanes];
    std::memset(sums, 0, wave.frames * sizeof(sums[0]));
    bool found = false;
    wave.rays.visit_sprites(ray, span, active, [&](int lane, uint32_t index, float u, float v) {
        const Sprite& sprite = wave.data.sprites[index];
        const float depth = sprite_depth(sprite, u, v);
        if (!(depth > 0)) return;
        found = true;
        const float rim = depth * (1 - depth), core = depth * depth * depth;
        sums[sprite.frame][0][lane] += sprite.rim.x * rim + sprite.core.x * core;
        sums[sprite.frame][1][lane] += sprite.rim.y * rim + sprite.core.y * core;
        sums[sprite.frame][2][lane] += sprite.rim.z * rim + sprite.core.z * core;
    });
    if (!found) return;
    const auto light = [&](int frame) {
        return Vec3(Float::load(sums[frame][0]), Float::load(sums[frame][1]), Float::load(sums[frame][2]));
    };
    const Mask direct = ray.bounces() == 0U;
    wave.film.add(ray, UInt(slot_backdrop), active & direct,
                  [&](int frame) { return with_w(paths.weights[frame] * light(frame), 0.0f); });
    if (any(active & ~direct)) wave.add_light(paths, active & ~direct, Mask::of(true), light);
}

}  // namespace hoarfrost::HOARFROST_ISA
