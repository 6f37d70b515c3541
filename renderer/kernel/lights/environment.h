#pragma once

#include "kernel/lights/light_sample.h"
#include "world/light_data.h"

namespace hoarfrost::HOARFROST_ISA {

struct SkyLight {
    Vec3 radiance;
    Float pdf;
};

inline bool is_sampled(const EnvironmentData& sky) { return sky.map != nullptr && !sky.map->density.empty(); }

inline Vec3 sky_radiance(const EnvironmentData& sky, Vec2 uv) {
    const Image& image = *sky.map->image;
    const auto width = static_cast<uint32_t>(image.width);
    const auto height = static_cast<uint32_t>(image.height);
    const Float x = mul_add(uv.x, static_cast<float>(width), 0.5f);
    const Float y = mul_add(uv.y, static_cast<float>(height), 0.5f);
    const UInt after = to_index(x, width + 1);
    const UInt below = to_index(y, height + 1);
    const UInt left = select(after == 0U, UInt(width), after) - 1U;
    const UInt right = select(after == width, UInt(0U), after);
    const UInt top = (max(below, 1U) - 1U) * width;
    const UInt bottom = min(below, height - 1) * width;
    const auto texel = [&](UInt index) {
        const UInts spilled(index);
        return Vec3(load_quads([&](int lane) { return image.pixels.data() + spilled[lane]; }));
    };
    const Float across = x - to_float(after);
    return mix(mix(texel(top + left), texel(top + right), across),
               mix(texel(bottom + left), texel(bottom + right), across), y - to_float(below)) *
           Vec3(sky.tint);
}

HOARFROST_INLINE Float sky_pdf(const EnvironmentMap& map, UInt column, UInt row, Float sin_polar) {
    return gather(map.density.data(), row * UInt(EnvironmentMap::columns) + column) /
           max(sin_polar * (2 * pi * pi), 1e-6f);
}

// The centre of the image faces -Z, with +X to its right.
inline SkyLight look_at_sky(const EnvironmentData& sky, const Vec3& direction) {
    if (sky.map == nullptr) return {sky.tint, 0.0f};
    const Float sin_polar = sqrt(sqr(direction.x) + sqr(direction.z));
    const Vec2 uv{fract(atan2_turns(direction.x, -direction.z) + (0.5f + sky.turn)),
                  2.0f * atan2_turns(sin_polar, direction.y)};
    if (!is_sampled(sky)) return {sky_radiance(sky, uv), 0.0f};
    return {sky_radiance(sky, uv),
            sky_pdf(*sky.map, to_index(uv.x * float{EnvironmentMap::columns}, EnvironmentMap::columns),
                    to_index(uv.y * float{EnvironmentMap::rows}, EnvironmentMap::rows), sin_polar)};
}

inline LightSample sample_sky(const EnvironmentData& sky, Vec2 random) {
    const EnvironmentMap& map = *sky.map;
    const Float row_entry = random.y * float{EnvironmentMap::row_entries};
    const Float column_entry = random.x * float{EnvironmentMap::column_entries};
    const UInt row = gather(map.row_table.data(), truncate(row_entry));
    const UInt column =
        gather(map.column_table.data(), row * UInt(EnvironmentMap::column_entries) + truncate(column_entry));
    // The small shifts keep a sample off its cell's edge, where rounding would move it to the neighbour.
    const Vec2 uv{(to_float(column) + fract(column_entry) + 0x1p-14f) * (1.0f / EnvironmentMap::columns),
                  (to_float(row) + fract(row_entry) + 0x1p-11f) * (1.0f / EnvironmentMap::rows)};
    const Float sin_polar = sin_turns(0.5f * uv.y);
    const Float azimuth = uv.x - (0.5f + sky.turn);
    const Float pdf = sky_pdf(map, column, row, sin_polar);
    return {{sin_polar * sin_turns(azimuth), cos_turns(0.5f * uv.y), -sin_polar * cos_turns(azimuth)},
            far_away,
            sky_radiance(sky, uv) / pdf,
            pdf};
}

// The share of a sky radiance that refracted paths carry; straight shadow rays carry the rest through glass.
HOARFROST_INLINE Float refracted_share(const EnvironmentData& sky, const Vec3& radiance) {
    return min(sky.glass_cap / max(luminance(radiance), 1e-20f), 1.0f);
}

}  // namespace hoarfrost::HOARFROST_ISA
