#pragma once

#include <algorithm>
#include <vector>

#include "kernel/data/layer_data.h"
#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

// Value noise in 0..1 that repeats along Y after `period`, a power of two.
HOARFROST_INLINE Float repeating_noise(Float x, Float y, uint32_t period, uint32_t seed) {
    const Float left = floor(x), bottom = floor(y);
    const UInt column = truncate(left) * 0x8da6b343U + seed * 0x9e3779b9U, row = truncate(bottom);
    const auto at = [&](uint32_t right, uint32_t up) {
        const UInt bits = column + right * 0x8da6b343U + ((row + up) & (period - 1)) * 0xd8163841U;
        return to_float(((bits ^ (bits >> 15)) * 0x846ca68bU) >> 8) * 0x1p-24f;
    };
    const Float u = smoothstep(0, 1, x - left), v = smoothstep(0, 1, y - bottom);
    return mix(mix(at(0, 0), at(1, 0), u), mix(at(0, 1), at(1, 1), u), v);
}

// Noise rises through it, bends it and tears its tip off.
inline Float tongue_depth(const Sprite& sprite, Float x, Float y) {
    const Float height = 0.5f * y + 0.5f;
    const Float sway = repeating_noise(0.9f * x, 2.6f * height - 4 * sprite.phase, 4, sprite.seed) - 0.5f;
    const Float bent = x + sway * (0.25f + 1.1f * height);
    const Float tears =
        0.45f * repeating_noise(2.4f * bent, 3.0f * height - 4 * sprite.phase, 4, sprite.seed + 1) +
        0.75f * abs(repeating_noise(4.5f * bent, 5.0f * height - 8 * sprite.phase, 8, sprite.seed + 2) - 0.5f) +
        0.22f * repeating_noise(11.0f * bent, 11.0f * height - 16 * sprite.phase, 16, sprite.seed);
    const Float body = 1.25f - 2.2f * sqr(bent) - 0.5f * height - 0.7f * smoothstep(0.65f, 1.0f, height) -
                       tears * (0.75f + 0.6f * height);
    return min(body * smoothstep(0, 0.16f, height), 6.0f * min(1.0f - height, 1.0f - abs(x)));
}

inline Float puff_depth(const Sprite& sprite, Float x, Float y) {
    const Float broad = repeating_noise(1.7f * x, 1.7f * y - 4 * sprite.phase, 4, sprite.seed);
    const Float wisps = 0.62f * repeating_noise(3.6f * x + 2.0f * broad, 3.6f * y + 1.5f * broad, 64, sprite.seed + 1) +
                        0.38f * repeating_noise(8.0f * x + 3.0f * broad, 8.0f * y - 2.0f * broad, 64, sprite.seed + 2);
    const Float round = max(1.0f - x * x - y * y, 0.0f);
    return sqr(round) * (0.06f + 2.6f * broad * sqr(wisps));
}

// 1 at the sprite's brightest, and 0 or less outside it. X and Y run from -1 to 1.
inline Float sprite_depth(const Sprite& sprite, Float x, Float y) {
    switch (sprite.shape) {
        case Sprite::Shape::spot:
            return 1.0f - x * x - y * y;
        case Sprite::Shape::star:
            return 1.15f * (1.0f - sqrt(abs(x)) - sqrt(abs(y)));
        case Sprite::Shape::tongue:
            return tongue_depth(sprite, x, y);
        case Sprite::Shape::puff:
            return puff_depth(sprite, x, y);
        default:
            return 1.0f;
    }
}

// What it adds to rays between two distances, and in w its optical depth. `surface` is how far away something solid is
// known to be.
inline Quad sprite_light(const Sprite& sprite, const Vec3& origin, const Vec3& direction, Vec2 span, Float surface) {
    const Vec3 across(sprite.across), along(sprite.along), offset = Vec3(sprite.center) - origin;
    const Vec3 normal = cross(across, along);
    const Float distance = dot(offset, normal) / dot(direction, normal);
    const Vec3 within = mul_add(direction, distance, -offset);
    const Float x = dot(within, across) / dot(across, across), y = dot(within, along) / dot(along, along);
    const Mask meets = (distance > span.x) & (distance <= span.y) & (abs(x) < 1.0f) & (abs(y) < 1.0f);
    Float depth = only(meets, saturate(sprite_depth(sprite, x, y)));
    if (sprite.softness > 0) depth *= only(meets, smoothstep(0, sprite.softness, surface - distance));
    // A flame has an outline.
    const Float rim = sprite.shape == Sprite::Shape::tongue ? min(12.0f * depth, 1.0f) * (0.22f + depth) : depth;
    return with_w(mul_add(sprite.rim, rim, Vec3(sprite.core) * (depth * depth * depth)), sprite.density * depth);
}

// The sprites that a packet's rays meet, each once, so that it can be shaded for all of them together.
class MetSprites {
public:
    struct Met {
        float distance;
        uint32_t index;
    };

    void clear(size_t sprites) {
        if (marks_.size() < sprites) marks_.resize(sprites);
        met_.clear();
        ++packet_;
    }
    void add(uint32_t index) {
        if (marks_[index].packet != packet_) met_.push_back({0, index});
        marks_[index].packet = packet_;
    }
    bool empty() const { return met_.empty(); }

    const std::vector<Met>& nearest_first(const Sprite* sprites, float x, float y, float z) {
        for (Met& met : met_) {
            const vec3& at = sprites[met.index].center;
            met.distance = (at.x - x) * (at.x - x) + (at.y - y) * (at.y - y) + (at.z - z) * (at.z - z);
        }
        std::sort(met_.begin(), met_.end(), [](const Met& a, const Met& b) {
            return a.distance != b.distance ? a.distance < b.distance : a.index < b.index;
        });
        return met_;
    }

private:
    // A type of this namespace, so that the library's code for it is this instruction set's own.
    struct Mark {
        uint64_t packet = 0;
    };
    std::vector<Mark> marks_;
    std::vector<Met> met_;
    uint64_t packet_ = 0;
};

}  // namespace hoarfrost::HOARFROST_ISA
