#pragma once

#include "kernel/data/light_data.h"
#include "kernel/lights/light_sample.h"

namespace hoarfrost::HOARFROST_ISA {

struct SkyLight {
    Vec3 radiance;
    Float pdf;
};

inline bool is_sampled(const EnvironmentData& sky) { return sky.map != nullptr && !sky.map->row_table.empty(); }

HOARFROST_INLINE Quad load_texels(const Image& image, UInt index) {
    const UInts spilled(index);
    return load_quads([&](int lane) { return image.pixels.data() + spilled[lane]; });
}

// Lanes that are not wanted read the first texel, which keeps them out of the cache's way.
HOARFROST_INLINE Quad nearest_texel(const Image& image, Vec2 uv, Mask wanted) {
    const UInt column = to_index(uv.x * static_cast<float>(image.width), image.width);
    const UInt row = to_index(uv.y * static_cast<float>(image.height), image.height);
    return load_texels(image, select(wanted, row * UInt(image.width) + column, UInt(0U)));
}

inline Vec3 bilinear_texel(const Image& image, Vec2 uv, Mask wanted) {
    const auto width = static_cast<uint32_t>(image.width);
    const auto height = static_cast<uint32_t>(image.height);
    const Float x = only(wanted, mul_add(uv.x, static_cast<float>(width), 0.5f));
    const Float y = only(wanted, mul_add(uv.y, static_cast<float>(height), 0.5f));
    const UInt after = to_index(x, width + 1);
    const UInt below = to_index(y, height + 1);
    const UInt left = select(after == 0U, UInt(width), after) - 1U;
    const UInt right = select(after == width, UInt(0U), after);
    const UInt top = (max(below, 1U) - 1U) * width;
    const UInt bottom = min(below, height - 1) * width;
    const Float across = x - to_float(after);
    return mix(mix(Vec3(load_texels(image, top + left)), Vec3(load_texels(image, top + right)), across),
               mix(Vec3(load_texels(image, bottom + left)), Vec3(load_texels(image, bottom + right)), across),
               y - to_float(below));
}

HOARFROST_INLINE Float sky_pdf(Float density, Float sin_polar) {
    return density / max(sin_polar * (2 * pi * pi), 1e-6f);
}

// The centre of the image faces -Z, with +X to its right. Rays from a rough reflection get the mean of a small patch,
// which lights them the same; only `sharp` ones need the image itself.
inline SkyLight look_at_sky(const EnvironmentData& sky, const Vec3& direction, Mask active, Mask sharp) {
    if (sky.map == nullptr) return {sky.tint, 0.0f};
    const EnvironmentMap& map = *sky.map;
    const Float sin_polar = sqrt(sqr(direction.x) + sqr(direction.z));
    const Vec2 uv{fract(atan2_turns(direction.x, -direction.z) + (0.5f + sky.turn)),
                  2.0f * atan2_turns(sin_polar, direction.y)};
    const Quad coarse = nearest_texel(map.coarse, uv, active);
    SkyLight light{Vec3(coarse), 0.0f};
    if (const Mask sampled = active & (coarse.w > 0.0f); any(sampled)) {
        const Quad cell = nearest_texel(map.cells, uv, sampled);
        light = {select(sampled, Vec3(cell), light.radiance), only(sampled, sky_pdf(cell.w, sin_polar))};
    }
    sharp &= active;
    if (any(sharp)) light.radiance = select(sharp, bilinear_texel(*map.image, uv, sharp), light.radiance);
    light.radiance *= Vec3(sky.tint);
    return light;
}

// A sample of the sky takes three look-ups that each wait for the one before. Taken in steps, with other work
// between them, they wait for nothing.
class SkyDraw {
public:
    SkyDraw() = default;
    SkyDraw(const EnvironmentMap& map, Vec2 random) {
        const uint32_t column_entries = EnvironmentMap::entries_per_column * map.cells.width;
        entry_ = {random.x * static_cast<float>(column_entries), random.y * float{EnvironmentMap::row_entries}};
        row_ = gather(map.row_table.data(), truncate(entry_.y));
        index_ = row_ * column_entries + truncate(entry_.x);
        prefetch(map.column_table.data(), index_);
    }

    void find_column(const EnvironmentMap& map) {
        column_ = gather(map.column_table.data(), index_);
        index_ = row_ * UInt(map.cells.width) + column_;
        prefetch(map.cells.pixels.data(), index_);
    }

    LightSample sample(const EnvironmentData& sky) const {
        const Image& cells = sky.map->cells;
        const Quad cell = load_texels(cells, index_);
        const Float half_polar =
            (to_float(row_) + fract(entry_.y) + 0x1p-9f) * (0.5f / static_cast<float>(cells.height));
        const Float azimuth =
            (to_float(column_) + fract(entry_.x)) * (1 / static_cast<float>(cells.width)) - (0.5f + sky.turn);
        const Float sin_polar = sin_turns(half_polar);
        const Float pdf = sky_pdf(cell.w, sin_polar);
        return {{sin_polar * sin_turns(azimuth), cos_turns(half_polar), -sin_polar * cos_turns(azimuth)},
                far_away,
                Vec3(cell) * Vec3(sky.tint) / pdf,
                pdf};
    }

private:
    Vec2 entry_;
    UInt row_, column_, index_;
};

}  // namespace hoarfrost::HOARFROST_ISA
