#pragma once

#include "assets/texture.h"
#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

struct TexturePoint {
    Vec2 uv;
    Float footprint;  // the area that the ray covers, in UV units
};

HOARFROST_INLINE Float decode_srgb(Float encoded) {
    return select(encoded <= 0.04045f, encoded * (1 / 12.92f), pow((encoded + 0.055f) * (1 / 1.055f), 2.4f));
}

// A bilinear look-up in the mip level whose texels are a quarter to a half as wide as the ray.
// The pixel's other samples do the rest of the filtering, so textures stay as sharp as with no mips.
class Texels {
public:
    Texels(const TextureSlot& slot, const TexturePoint& at) : texture_(*slot.texture) {
        const float stretch = std::abs(slot.u_row.x * slot.v_row.y - slot.u_row.y * slot.v_row.x);
        const Float texel_area =
            at.footprint * (0.25f * stretch * static_cast<float>(texture_.width) * static_cast<float>(texture_.height));
        const UInt level = min(((bits_of(max(texel_area, 1.0f)) >> 23) - 127U) >> 1,
                               static_cast<uint32_t>(texture_.level_offsets.size() - 1));
        const UInt width = max(UInt(texture_.width) >> level, 1U);
        const UInt height = max(UInt(texture_.height) >> level, 1U);
        const Vec3 uv(at.uv.x, at.uv.y, 1.0f);
        const Axis u = axis(dot(uv, slot.u_row), width, slot.wrap_u, slot.is_crisp());
        const Axis v = axis(dot(uv, slot.v_row), height, slot.wrap_v, slot.is_crisp());

        const UInt start = any(level != 0U)
                               ? gather(reinterpret_cast<const uint32_t*>(texture_.level_offsets.data()), level)
                               : UInt(0U);
        const UInt top = start + v.first * width;
        const UInt bottom = start + v.second * width;
        const UInt places[4] = {top + u.first, top + u.second, bottom + u.first, bottom + u.second};
        for (int i = 0; i < 4; ++i) corners_[i] = gather(texture_.texels.data(), places[i]);
        for (int i = 0; i < 4 && !texture_.gains.empty(); ++i) {
            gains_[i] = from_bits(gather(reinterpret_cast<const uint32_t*>(texture_.gains.data()), places[i]));
        }
        blend_ = {u.blend, v.blend};
    }

    HOARFROST_INLINE Float channel(int index) const {
        const auto byte = [&](int corner) { return to_float((corners_[corner] >> (8 * index)) & 0xffU); };
        if (!texture_.gains.empty() && index < 3) return bright_channel(index);
        if (!texture_.srgb || index == 3) return filter(byte(0), byte(1), byte(2), byte(3)) * (1 / 255.0f);
        // Squares stand in for linear light while blending, which saves three of four exact decodings.
        return decode_srgb(sqrt(filter(sqr(byte(0)), sqr(byte(1)), sqr(byte(2)), sqr(byte(3)))) * (1 / 255.0f));
    }

    Vec3 rgb() const { return {channel(0), channel(1), channel(2)}; }

private:
    struct Axis {
        UInt first, second;
        Float blend;
    };

    HOARFROST_INLINE static Axis axis(Float coordinate, UInt size, Wrap wrap, bool nearest) {
        if (wrap == Wrap::repeat) coordinate = fract(coordinate);
        if (wrap == Wrap::mirror) coordinate = 1.0f - abs(2.0f * fract(0.5f * coordinate) - 1.0f);
        const Float position = mul_add(saturate(coordinate), to_float(size), 0.5f);
        const UInt last = size - 1U;
        const UInt after = min(truncate(position), size);
        const bool repeats = wrap == Wrap::repeat;
        const Float blend = position - to_float(after);
        return {select(after == 0U, repeats ? last : UInt(0U), after - 1U),
                select(after == size, repeats ? UInt(0U) : last, after), nearest ? only(blend >= 0.5f, 1.0f) : blend};
    }

    [[gnu::noinline]] Float bright_channel(int index) const {
        const auto light = [&](int corner) {
            const Float stored = to_float((corners_[corner] >> (8 * index)) & 0xffU) * (1 / 255.0f);
            return (texture_.srgb ? decode_srgb(stored) : stored) * gains_[corner];
        };
        return filter(light(0), light(1), light(2), light(3));
    }

    HOARFROST_INLINE Float filter(Float a, Float b, Float c, Float d) const {
        const Float top = mul_add(b - a, blend_.x, a);
        return mul_add(mul_add(d - c, blend_.x, c) - top, blend_.y, top);
    }

    const Texture& texture_;
    UInt corners_[4];
    Float gains_[4];
    Vec2 blend_;
};

}  // namespace hoarfrost::HOARFROST_ISA
