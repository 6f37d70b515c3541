#pragma once

#include "kernel/bsdf/opaque.h"

namespace hoarfrost::HOARFROST_ISA {

// The albedo changes fastest as the view comes round to lie across the tangent, so the steps are even in the root of
// the cosine between the two.
inline constexpr int strength_steps = 12, heading_steps = 9;

inline AlbedoTable make_stretched_albedo(int step) {
    const int strength_step = step / heading_steps;
    const float strength = static_cast<float>(strength_step) / (strength_steps - 1);
    const Float along = sqr(static_cast<float>(step % heading_steps) / (heading_steps - 1));
    const Vec3 tangent(along, safe_sqrt(1.0f - sqr(along)), 0.0f);
    return AlbedoTable([&](const Vec3& wo, Float roughness, Vec2 random) {
        const StretchedGgx ggx(Ggx({0.0f, 0.0f, 1.0f}, wo, roughness), wo, tangent, strength);
        const Vec3 half = ggx.axes.to_world(sample_visible_normal(ggx.axes.to_local(wo), ggx.alpha, random));
        const Vec3 wi = reflect(wo, half);
        const Float kept = ggx.unshadowed(wi, max(wi.z, 0.0f)), grazing = schlick_weight(dot(wo, half));
        return Vec2{kept * (1.0f - grazing), kept * grazing};
    });
}

// As ggx_albedo.
inline Vec2 stretched_albedo(const StretchedGgx& ggx, const Vec3& wo, Float roughness, Float strength) {
    const Vec3 view = ggx.axes.to_local(wo);
    const Float heading = sqrt(abs(normalize({view.x, view.y, 0.0f}).x)) * (heading_steps - 1.0f);
    const Float stretch = strength * (strength_steps - 1.0f);
    const UInt column = to_index(heading, heading_steps - 1), row = to_index(stretch, strength_steps - 1);
    const auto in_row = [&](UInt step) {
        return AlbedoTables<size_t{strength_steps} * heading_steps, make_stretched_albedo>::at(
            step * UInt(heading_steps) + column, heading - to_float(column), ggx.cos_out, roughness);
    };
    const Vec2 low = in_row(row), high = in_row(row + 1U);
    return {mix(low.x, high.x, stretch - to_float(row)), mix(low.y, high.y, stretch - to_float(row))};
}

inline BsdfEval stretched_gloss(const StretchedGgx& ggx, const Reflectance& reflectance, const Vec3& wo,
                                const Vec3& wi) {
    const Float cos_in = max(dot(ggx.axes.z, wi), 0.0f);
    const Vec3 half = normalize(wo + wi);
    const Float pdf = only(cos_in > 0.0f, 0.25f * ggx.visible_density(half));
    return {mix(reflectance.f0, reflectance.f90, schlick_weight(dot(wo, half))) * (pdf * ggx.unshadowed(wi, cos_in)),
            pdf};
}

}  // namespace hoarfrost::HOARFROST_ISA
