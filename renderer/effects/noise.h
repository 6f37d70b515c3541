#pragma once

#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

// The frost shader's hash and value noise. The hash turns one rounding error into another value altogether, so
// nothing here may be fused or reordered.

HOARFROST_INLINE Float lattice_key(Float coordinate) { return fract(coordinate * 0.1031f); }

HOARFROST_INLINE Float hash_of_keys(Float x, Float y, Float z) {
    const Float d = (z * (x + 31.32f) + y * (y + 31.32f)) + x * (z + 31.32f);
    return fract(((x + d) + (y + d)) * (z + d));
}

inline Float value_noise(Float x, Float y, Float z) {
    struct Axis {
        Float low, high, blend;
    };
    const auto axis = [](Float coordinate) {
        const Float cell = floor(coordinate);
        const Float within = coordinate - cell;
        return Axis{lattice_key(cell), lattice_key(cell + 1.0f), within * within * (3.0f - 2.0f * within)};
    };
    const Axis u = axis(x), v = axis(y), w = axis(z);
    const Float a = mix(hash_of_keys(u.low, v.low, w.low), hash_of_keys(u.high, v.low, w.low), u.blend);
    const Float b = mix(hash_of_keys(u.low, v.high, w.low), hash_of_keys(u.high, v.high, w.low), u.blend);
    const Float c = mix(hash_of_keys(u.low, v.low, w.high), hash_of_keys(u.high, v.low, w.high), u.blend);
    const Float d = mix(hash_of_keys(u.low, v.high, w.high), hash_of_keys(u.high, v.high, w.high), u.blend);
    return mix(mix(a, b, v.blend), mix(c, d, v.blend), w.blend);
}

HOARFROST_INLINE Float value_noise(const Vec3& p) { return value_noise(p.x, p.y, p.z); }

// Three numbers in 0..1 for each point of the whole-number lattice.
HOARFROST_INLINE Vec3 lattice_random(const Vec3& cell, uint32_t salt) {
    UInt bits = truncate(cell.x) * 0x8da6b343U + truncate(cell.y) * 0xd8163841U + truncate(cell.z) * 0xcb1ab31fU +
                salt * 0x9e3779b9U;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return Vec3(to_float(bits >> 22), to_float((bits >> 12) & 1023U), to_float((bits >> 2) & 1023U)) * (1 / 1023.0f);
}

HOARFROST_INLINE Vec3 floor(const Vec3& p) { return {floor(p.x), floor(p.y), floor(p.z)}; }

HOARFROST_INLINE Vec3 lattice_corner(int index) {
    return {static_cast<float>(index & 1), static_cast<float>(index >> 1 & 1), static_cast<float>(index >> 2)};
}

// Turns a point off the axes and makes it three times as far, so that flat faces do not show the lattice.
HOARFROST_INLINE Vec3 off_axes(const Vec3& p) {
    return {2.0f * (p.x + p.y) - p.z, 2.0f * (p.y + p.z) - p.x, 2.0f * (p.z + p.x) - p.y};
}

// Worley's cells round jittered lattice points.
struct Cells {
    Float to_wall;  // roughly, in cells
    Vec3 random;    // of the point's cell

    explicit Cells(const Vec3& p) : random(0.0f) {
        const Vec3 cell = floor(p);
        Float nearest = infinity, second = infinity;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 node = cell + lattice_corner(corner), own = lattice_random(node, 0);
            const Vec3 offset = p - node - (own - Vec3(0.5f)) * 0.6f;
            const Float distance = dot(offset, offset);
            random = select(distance < nearest, own, random);
            second = min(second, max(nearest, distance));
            nearest = min(nearest, distance);
        }
        to_wall = 0.5f * (second - nearest);
    }
};

// Three octaves, in 0..1.
inline Float cloud_noise(Vec3 p) {
    Float sum = 0.0f;
    float amplitude = 0.5f;
    for (int octave = 0; octave < 3; ++octave, amplitude *= 0.5f, p *= 2.02f) sum += value_noise(p) * amplitude;
    return sum * (1 / 0.875f);
}

// Four octaves of sharp ridges, in 0..1.
inline Float ridged_noise(Vec3 p) {
    Float sum = 0.0f;
    float amplitude = 0.5f;
    for (int octave = 0; octave < 4; ++octave, amplitude *= 0.5f, p *= 2.13f) {
        sum += sqr(1.0f - abs(value_noise(p) * 2.0f - 1.0f)) * amplitude;
    }
    return sum * (1 / 0.9375f);
}

}  // namespace hoarfrost::HOARFROST_ISA
