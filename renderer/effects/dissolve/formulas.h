#pragma once

// The formulas of the "3D Vertical dissolve" shader, quirks included.

#include "effects/dissolve/values.h"
#include "effects/noise.h"
#include "kernel/texture.h"

namespace hoarfrost::HOARFROST_ISA {

// World height with the three waves, before noise. The shader's full turn is 6.28.
HOARFROST_INLINE Float wavy_height(const DissolveFrame& frame, const Vec3& world) {
    if (frame.wave_amplitude == 0) return world.y;
    const Float x = world.x * (6.28f / (2 * pi));
    return world.y + frame.wave_amplitude * (sin_turns(x / frame.wavelengths.x) + sin_turns(x / frame.wavelengths.y) +
                                             sin_turns(x / frame.wavelengths.z));
}

// The offset at which a point dissolves.
HOARFROST_INLINE Float dissolves_at(const DissolveData& layer, const DissolveFrame& frame, Float height, Float noise) {
    return (height + noise * frame.noise_influence) * layer.direction + 1.0f;
}

HOARFROST_INLINE UInt dissolve_region(const DissolveFrame& frame, Float threshold) {
    return select(threshold - frame.border_height > frame.offset, UInt(region_kept),
                  select(threshold > frame.offset, UInt(region_border), UInt(region_blend)));
}

inline Float texture_noise(const DissolveData& layer, const DissolveFrame& frame, Vec2 uv) {
    const Vec2 scrolled{(uv.x - frame.noise_scroll.x) * layer.noise_uv_scale.x,
                        (uv.y - frame.noise_scroll.y) * layer.noise_uv_scale.y};
    return Texels(layer.noise_texture, {scrolled, 0.0f}).channel(0);
}

inline Float built_in_noise(const DissolveData& layer, const DissolveFrame& frame, const Vec3& position) {
    constexpr float cells = 5;
    const Vec3 scrolled = position * (1 / layer.noise_length) + Vec3(frame.noise_scroll.x, frame.noise_scroll.y, 0.0f);
    const Vec3 p =
        scrolled * Vec3(layer.noise_uv_scale.x, layer.noise_uv_scale.y, layer.noise_uv_scale.x) * (cells / 3);
    return saturate((cloud_noise(off_axes(p) + Vec3(17.3f)) - 0.5f) * 1.4f + 0.5f);
}

}  // namespace hoarfrost::HOARFROST_ISA
