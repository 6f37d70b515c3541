#pragma once

#include "kernel/bsdf/opaque.h"

namespace hoarfrost::HOARFROST_ISA {

// A rough dielectric (Walter et al. 2007): the face of a solid, or a thin wall that light leaves unbent.
// Radiance is not scaled by eta², since every path that enters a solid leaves it again.
struct Glass {
    Ggx ggx;
    Float eta;
    Float specular;  // scales the reflection
    bool solid;
    Vec3 tint;  // of the light that passes
    Float gain;

    HOARFROST_INLINE Float reflectance(Float cosine) const {
        const Float plain = fresnel(cosine, eta);
        return select(plain < 1.0f, plain * specular, 1.0f);
    }

    HOARFROST_INLINE Vec3 mirrored(const Vec3& direction) const {
        return mul_add(ggx.normal, -2.0f * dot(direction, ggx.normal), direction);
    }

    HOARFROST_INLINE Vec3 transmit(const Vec3& out, const Vec3& half) const {
        return solid ? refract(out, half, eta) : mirrored(reflect(out, half));
    }

    Response evaluate(const Vec3& out, const Vec3& in) const {
        const Float cos_in = dot(ggx.normal, in);
        const Mask passes = cos_in < 0.0f;
        const Vec3 sum = out + select(passes, solid ? in * eta : mirrored(in), in);
        const Vec3 half = normalize(sum) * copy_sign(1.0f, dot(sum, ggx.normal));
        const Float cos_half = dot(out, half);
        Float jacobian = 0.25f;
        if (solid) {
            const Float cos_far = max(-dot(in, half), 0.0f);
            jacobian = select(passes, cos_half * cos_far * sqr(eta) / max(dot(sum, sum), 1e-12f), jacobian);
        }
        const Float reflected = reflectance(cos_half);
        const Float pdf =
            only(cos_half > 0.0f, ggx.visible_density(half) * jacobian * select(passes, 1.0f - reflected, reflected));
        return {select(passes, tint, Vec3(1.0f)) * (pdf * ggx.unshadowed(abs(cos_in)) * gain), pdf};
    }
};

// The albedo of single scattering on a solid's face, from outside (x) and inside (y).
// Tables are spaced evenly in (ior - 1) / (ior + 1), and made when first needed.
inline constexpr int glass_steps = 24;
inline constexpr float glass_spacing = 0.025f;

inline AlbedoTable make_glass_albedo(int step) {
    const float contrast = (static_cast<float>(step) + 0.2f) * glass_spacing;
    const float ior = (1 + contrast) / (1 - contrast);
    return AlbedoTable([ior](const Vec3& out, Float roughness, Vec2 random) {
        const Ggx ggx({0.0f, 0.0f, 1.0f}, out, roughness);
        const Vec3 half = sample_visible_normal(out, ggx.alpha, random);
        const auto albedo = [&](float eta) {
            return mix(ggx.unshadowed(max(-refract(out, half, eta).z, 0.0f)),
                       ggx.unshadowed(max(reflect(out, half).z, 0.0f)), fresnel(dot(out, half), eta));
        };
        return Vec2{albedo(ior), albedo(1 / ior)};
    });
}

template <int step>
const AlbedoTable& glass_albedo_at() {
    static const AlbedoTable table = make_glass_albedo(step);
    return table;
}

template <int... steps>
const AlbedoTable& glass_albedo(int step, std::integer_sequence<int, steps...> /*all*/) {
    static constexpr const AlbedoTable& (*tables[])() = {glass_albedo_at<steps>...};
    return tables[step]();
}

// What glass must be scaled by to lose no light.
inline Float glass_gain(const Ggx& ggx, Float roughness, float ior, bool solid, Mask outside) {
    if (!solid) {
        const Vec2 single = ggx_albedo().at(ggx.cos_out, roughness);
        return 1.0f / (single.x + single.y);
    }
    const float position =
        std::fmin(std::fmax((ior - 1) / (ior + 1) / glass_spacing - 0.2f, 0.0f), glass_steps - 1.01f);
    const int step = static_cast<int>(position);
    const auto albedo = [&](int at) {
        const Vec2 sides = glass_albedo(at, std::make_integer_sequence<int, glass_steps>()).at(ggx.cos_out, roughness);
        return select(outside, sides.x, sides.y);
    };
    return 1.0f / mix(albedo(step), albedo(step + 1), position - static_cast<float>(step));
}

}  // namespace hoarfrost::HOARFROST_ISA
