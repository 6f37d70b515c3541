#pragma once

#include "kernel/simd/functions.h"

namespace hoarfrost::HOARFROST_ISA {

struct Vec2 {
    Float x, y;
};

// A point, direction or colour in each lane.
struct Vec3 {
    Float x, y, z;

    Vec3() = default;
    HOARFROST_INLINE Vec3(Float first, Float second, Float third) : x(first), y(second), z(third) {}
    HOARFROST_INLINE explicit Vec3(Float all) : x(all), y(all), z(all) {}
    HOARFROST_INLINE explicit Vec3(const Quad& quad) : x(quad.x), y(quad.y), z(quad.z) {}
    HOARFROST_INLINE Vec3(const vec3& v) : x(v.x), y(v.y), z(v.z) {}
};

HOARFROST_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HOARFROST_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HOARFROST_INLINE Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HOARFROST_INLINE Vec3 operator*(const Vec3& a, Float b) { return a * Vec3(b); }
HOARFROST_INLINE Vec3 operator/(const Vec3& a, Float b) { return a * (1.0f / b); }
HOARFROST_INLINE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
HOARFROST_INLINE void operator+=(Vec3& a, const Vec3& b) { a = a + b; }
HOARFROST_INLINE void operator*=(Vec3& a, const Vec3& b) { a = a * b; }
HOARFROST_INLINE void operator*=(Vec3& a, Float b) { a = a * b; }

HOARFROST_INLINE Vec3 mul_add(const Vec3& a, Float b, const Vec3& c) {
    return {mul_add(a.x, b, c.x), mul_add(a.y, b, c.y), mul_add(a.z, b, c.z)};
}
HOARFROST_INLINE Vec3 select(Mask mask, const Vec3& yes, const Vec3& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
HOARFROST_INLINE Vec3 only(Mask mask, const Vec3& a) { return {only(mask, a.x), only(mask, a.y), only(mask, a.z)}; }
HOARFROST_INLINE Vec3 mix(const Vec3& a, const Vec3& b, Float t) { return mul_add(b - a, t, a); }
HOARFROST_INLINE Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
HOARFROST_INLINE Vec3 saturate(const Vec3& a) { return {saturate(a.x), saturate(a.y), saturate(a.z)}; }
HOARFROST_INLINE Float max_component(const Vec3& a) { return max(a.x, max(a.y, a.z)); }
HOARFROST_INLINE Float min_component(const Vec3& a) { return min(a.x, min(a.y, a.z)); }
HOARFROST_INLINE Float dot(const Vec3& a, const Vec3& b) { return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z)); }
HOARFROST_INLINE Float length(const Vec3& a) { return sqrt(dot(a, a)); }
HOARFROST_INLINE Vec3 normalize(const Vec3& a) { return a / sqrt(max(dot(a, a), 1e-36f)); }
HOARFROST_INLINE Float luminance(const Vec3& a) { return dot(a, Vec3(0.2126f, 0.7152f, 0.0722f)); }
HOARFROST_INLINE Float component(const Quad& a, int index) {
    return index == 0 ? a.x : index == 1 ? a.y : index == 2 ? a.z : a.w;
}
HOARFROST_INLINE Quad with_w(const Vec3& a, Float w) { return {a.x, a.y, a.z, w}; }

HOARFROST_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Both directions point away from the surface.
HOARFROST_INLINE Vec3 reflect(const Vec3& wo, const Vec3& normal) {
    return mul_add(normal, 2.0f * dot(wo, normal), -wo);
}

// An orthonormal basis around a unit vector (Duff et al. 2017).
struct Basis {
    Vec3 x, y, z;

    Basis() = default;
    HOARFROST_INLINE Basis(const Vec3& first, const Vec3& second, const Vec3& third) : x(first), y(second), z(third) {}
    HOARFROST_INLINE explicit Basis(const Vec3& axis) : z(axis) {
        const Float sign = copy_sign(1.0f, axis.z);
        const Float a = -1.0f / (sign + axis.z);
        const Float b = axis.x * axis.y * a;
        x = {1.0f + sign * sqr(axis.x) * a, sign * b, -sign * axis.x};
        y = {b, sign + sqr(axis.y) * a, -axis.y};
    }
    HOARFROST_INLINE Vec3 to_local(const Vec3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    HOARFROST_INLINE Vec3 to_world(const Vec3& v) const { return mul_add(x, v.x, mul_add(y, v.y, z * v.z)); }
};

// The unit vector at `turns` about +Z whose height is 1 - drop. The drop keeps its precision in a narrow cone.
HOARFROST_INLINE Vec3 on_sphere(Float drop, Float turns) {
    const Float radius = safe_sqrt(drop * (2.0f - drop));
    return {radius * cos_turns(turns), radius * sin_turns(turns), 1.0f - drop};
}

}  // namespace hoarfrost::HOARFROST_ISA
