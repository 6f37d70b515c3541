#pragma once

#include "kernel/bsdf/opaque.h"

namespace hoarfrost::HOARFROST_ISA {

struct GlassInputs {
    Vec3 tint;
    Float roughness;
    Float eta;  // the far side's index over the near side's
    bool solid;
    Float specular = 1.0f;
    Vec3 shift{0.0f};
    Float dispersion = 1.0f;  // multiplies eta for the path's own wavelength
};

// A rough dielectric (Walter et al. 2007): the face of a solid, or a thin wall that light leaves unbent.
// Radiance is not scaled by eta²: what glows inside a solid keeps its brightness, as it does in an engine.
struct Glass {
    Ggx ggx;
    Float eta;
    Float specular;  // scales the reflection
    bool solid;
    Vec3 tint;  // of the light that passes
    Float gain;
    Vec3 shift;  // what a specular colour or a thin film adds to the reflectance head on

    HOARFROST_INLINE Vec3 reflected_color(Float cosine) const {
        const Float plain = fresnel(cosine, eta);
        const Vec3 color = saturate(mul_add(shift, 1.0f - schlick_weight(cosine), Vec3(plain * specular)));
        return select(plain < 1.0f, color, Vec3(1.0f));
    }

    // As glTF has it, the strongest colour decides how much passes.
    HOARFROST_INLINE Float reflectance(Float cosine) const { return max_component(reflected_color(cosine)); }

    HOARFROST_INLINE Vec3 mirrored(const Vec3& direction) const {
        return mul_add(ggx.normal, -2.0f * dot(direction, ggx.normal), direction);
    }

    HOARFROST_INLINE Vec3 transmit(const Vec3& wo, const Vec3& half) const {
        return solid ? refract(wo, half, eta) : mirrored(reflect(wo, half));
    }

    BsdfEval evaluate(const Vec3& wo, const Vec3& wi) const {
        const Float cos_in = dot(ggx.normal, wi);
        const Mask passes = cos_in < 0.0f;
        const Vec3 sum = wo + select(passes, solid ? wi * eta : mirrored(wi), wi);
        const Vec3 half = normalize(sum) * copy_sign(1.0f, dot(sum, ggx.normal));
        const Float cos_half = dot(wo, half);
        Float jacobian = 0.25f;
        if (solid) {
            const Float cos_far = max(-dot(wi, half), 0.0f);
            jacobian = select(passes, cos_half * cos_far * sqr(eta) / max(dot(sum, sum), 1e-12f), jacobian);
        }
        const Vec3 color = reflected_color(cos_half);
        const Float reflected = max_component(color);
        const Float pdf =
            only(cos_half > 0.0f, ggx.visible_density(half) * jacobian * select(passes, 1.0f - reflected, reflected));
        return {select(passes, tint, color / max(reflected, 1e-20f)) * (pdf * ggx.unshadowed(abs(cos_in)) * gain), pdf};
    }
};

// The albedo of single scattering on a solid's face, from outside (x) and inside (y).
// Tables are spaced evenly in the root of (ior - 1) / (ior + 1), since it changes fastest near an index of 1.
inline constexpr int glass_steps = 24;
inline constexpr float glass_start = 0.07f, glass_spacing = 0.03f;

inline AlbedoTable make_glass_albedo(int step) {
    const float root = glass_start + static_cast<float>(step) * glass_spacing, contrast = root * root;
    const float ior = (1 + contrast) / (1 - contrast);
    return AlbedoTable([ior](const Vec3& wo, Float roughness, Vec2 random) {
        const Ggx ggx({0.0f, 0.0f, 1.0f}, wo, roughness);
        const Vec3 half = sample_visible_normal(wo, {ggx.alpha, ggx.alpha}, random);
        const auto albedo = [&](float eta) {
            return mix(ggx.unshadowed(max(-refract(wo, half, eta).z, 0.0f)),
                       ggx.unshadowed(max(reflect(wo, half).z, 0.0f)), fresnel(dot(wo, half), eta));
        };
        return Vec2{albedo(ior), albedo(1 / ior)};
    });
}

// What glass must be scaled by to lose no light.
inline Float glass_gain(const Ggx& ggx, Float roughness, Float eta, bool solid) {
    if (!solid) {
        const Vec2 single = ggx_albedo().at(ggx.cos_out, roughness);
        return 1.0f / (single.x + single.y);
    }
    const Float position =
        clamp((sqrt(abs(eta - 1.0f) / (eta + 1.0f)) - glass_start) * (1 / glass_spacing), 0.0f, glass_steps - 1.0f);
    const UInt step = to_index(position, glass_steps - 1);
    const Vec2 sides =
        AlbedoTables<glass_steps, make_glass_albedo>::at(step, position - to_float(step), ggx.cos_out, roughness);
    return 1.0f / select(eta > 1.0f, sides.x, sides.y);
}

}  // namespace hoarfrost::HOARFROST_ISA
