#pragma once

#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

// A lobe's response to one direction: the BSDF times the cosine, and the density with which it is sampled.
struct BsdfEval {
    Vec3 value;
    Float pdf;
};

// Isotropic GGX with height-correlated Smith masking (Heitz 2014), as seen from one direction.
struct Ggx {
    Vec3 normal;
    Float alpha;
    Float cos_out;
    Float root_out;

    Ggx() = default;
    // Nothing is perfectly smooth, so no lobe is a delta and one code path serves all.
    HOARFROST_INLINE Ggx(const Vec3& unit_normal, const Vec3& wo, Float roughness)
        : normal(unit_normal), alpha(max(sqr(roughness), 5e-4f)), cos_out(max(dot(unit_normal, wo), 1e-4f)) {
        root_out = root(cos_out);
    }

    HOARFROST_INLINE Float root(Float cosine) const {
        return sqrt(mul_add(1.0f - sqr(alpha), sqr(cosine), sqr(alpha)));
    }

    // The density of visible normals, over the cosine between `half` and the view.
    // Taking sin² from a cross product keeps its precision at the centre of a highlight.
    HOARFROST_INLINE Float visible_density(const Vec3& half) const {
        const Vec3 off_axis = cross(normal, half);
        const Float spread = dot(off_axis, off_axis) + sqr(alpha * dot(normal, half));
        return sqr(alpha) * (2 / pi) / max(sqr(spread) * (cos_out + root_out), 1e-30f);
    }

    // G2 / G1: the share of visible microfacets that the light also reaches.
    HOARFROST_INLINE Float unshadowed(Float cos_in) const {
        return cos_in * (cos_out + root_out) / max(mul_add(cos_in, root_out, cos_out * root(cos_in)), 1e-20f);
    }
};

// GGX that is rougher along a tangent than across it.
struct StretchedGgx {
    Basis axes;
    Vec2 alpha;
    Float cos_out, root_out;

    StretchedGgx() = default;
    // `tangent` is a unit vector at right angles to the normal. glTF's strength runs from no stretch to an alpha of 1.
    StretchedGgx(const Ggx& across, const Vec3& wo, const Vec3& tangent, Float strength)
        : axes(tangent, cross(across.normal, tangent), across.normal),
          alpha{mix(across.alpha, 1.0f, sqr(strength)), across.alpha},
          cos_out(across.cos_out) {
        root_out = root(wo, cos_out);
    }

    HOARFROST_INLINE Float root(const Vec3& direction, Float cosine) const {
        return length({dot(direction, axes.x) * alpha.x, dot(direction, axes.y) * alpha.y, cosine});
    }

    HOARFROST_INLINE Float visible_density(const Vec3& half) const {
        const Vec3 slopes = axes.to_local(half) * Vec3(1.0f / alpha.x, 1.0f / alpha.y, 1.0f);
        return (2 / pi) / (alpha.x * alpha.y * sqr(dot(slopes, slopes)) * (cos_out + root_out));
    }

    HOARFROST_INLINE Float unshadowed(const Vec3& wi, Float cos_in) const {
        return cos_in * (cos_out + root_out) / max(mul_add(cos_in, root_out, cos_out * root(wi, cos_in)), 1e-20f);
    }
};

// A visible normal, in a frame whose +Z is the surface's, by spherical caps (Dupuy and Benyoub 2023).
HOARFROST_INLINE Vec3 sample_visible_normal(const Vec3& wo, Vec2 alpha, Vec2 random) {
    const Vec3 stretched = normalize({wo.x * alpha.x, wo.y * alpha.y, max(wo.z, 1e-4f)});
    const Vec3 half = on_sphere(random.x * (1.0f + stretched.z), random.y) + stretched;
    return normalize({half.x * alpha.x, half.y * alpha.y, max(half.z, 1e-9f)});
}

HOARFROST_INLINE Float schlick_weight(Float cosine) {
    const Float rest = saturate(1.0f - cosine);
    return sqr(sqr(rest)) * rest;
}

// Unpolarised reflectance of a dielectric; `eta` is the far side's index over the near side's.
HOARFROST_INLINE Float fresnel(Float cosine, Float eta) {
    const Float far_squared = sqr(eta) - 1.0f + sqr(cosine);
    const Float far = safe_sqrt(far_squared);
    const Float perpendicular = (cosine - far) / max(cosine + far, 1e-20f);
    const Float parallel = (sqr(eta) * cosine - far) / max(sqr(eta) * cosine + far, 1e-20f);
    return select(far_squared > 0.0f, 0.5f * (sqr(perpendicular) + sqr(parallel)), 1.0f);
}

HOARFROST_INLINE Vec3 refract(const Vec3& wo, const Vec3& half, Float eta) {
    const Float cosine = dot(wo, half);
    return mul_add(half, cosine - safe_sqrt(sqr(eta) - 1.0f + sqr(cosine)), -wo) / eta;
}

}  // namespace hoarfrost::HOARFROST_ISA
