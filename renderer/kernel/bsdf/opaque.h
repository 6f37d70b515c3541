#pragma once

#include "kernel/bsdf/albedo_table.h"
#include "kernel/bsdf/ggx.h"

namespace hoarfrost::HOARFROST_ISA {

// The albedo of single GGX scattering under Schlick's Fresnel is f0 * x + f90 * y.
inline const AlbedoTable& ggx_albedo() {
    static const AlbedoTable table([](const Vec3& wo, Float roughness, Vec2 random) {
        const Ggx ggx({0.0f, 0.0f, 1.0f}, wo, roughness);
        const Vec3 half = sample_visible_normal(wo, {ggx.alpha, ggx.alpha}, random);
        const Float kept = ggx.unshadowed(max(reflect(wo, half).z, 0.0f));
        const Float grazing = schlick_weight(dot(wo, half));
        return Vec2{kept * (1.0f - grazing), kept * grazing};
    });
    return table;
}

struct Reflectance {
    Vec3 f0, f90;

    // Puts back the light that scatters between microfacets more than once (Turquin 2019).
    HOARFROST_INLINE Reflectance compensated(Vec2 single) const {
        const Vec3 gain = mul_add(f0, 1.0f / (single.x + single.y) - 1.0f, Vec3(1.0f));
        return {f0 * gain, f90 * gain};
    }
    HOARFROST_INLINE Vec3 albedo(Vec2 single) const { return mul_add(f0, single.x, f90 * single.y); }
};

// GGX reflection.
struct Gloss {
    Ggx ggx;
    Reflectance reflectance;

    HOARFROST_INLINE BsdfEval evaluate(const Vec3& wo, const Vec3& wi) const {
        const Float cos_in = max(dot(ggx.normal, wi), 0.0f);
        const Vec3 half = normalize(wo + wi);
        const Float pdf = only(cos_in > 0.0f, 0.25f * ggx.visible_density(half));
        return {mix(reflectance.f0, reflectance.f90, schlick_weight(dot(wo, half))) * (pdf * ggx.unshadowed(cos_in)),
                pdf};
    }
};

struct OpaqueInputs {
    Vec3 color;
    Float metallic, roughness;
    Reflectance dielectric;
    Vec3 metal = color;  // its reflectance head on
};

// glTF's metal or dielectric. The diffuse part gets only the light that the gloss does not reflect.
struct Opaque {
    Gloss gloss;
    Vec3 diffuse;
    Float gloss_chance;
    Float under_gloss;  // the share of the light that gets to the diffuse part

    Opaque() = default;
    HOARFROST_INLINE Opaque(const Vec3& normal, const Vec3& wo, const OpaqueInputs& inputs) {
        gloss.ggx = Ggx(normal, wo, inputs.roughness);
        share_light(inputs, ggx_albedo().at(gloss.ggx.cos_out, inputs.roughness));
    }

    // `single` is the gloss's entry in a table such as ggx_albedo.
    void share_light(const OpaqueInputs& inputs, Vec2 single) {
        const Reflectance dielectric = inputs.dielectric.compensated(single);
        const Reflectance metal = Reflectance{inputs.metal, Vec3(1.0f)}.compensated(single);
        gloss.reflectance = {mix(dielectric.f0, metal.f0, inputs.metallic),
                             mix(dielectric.f90, metal.f90, inputs.metallic)};
        under_gloss = (1.0f - inputs.metallic) * saturate(1.0f - max_component(dielectric.albedo(single)));
        diffuse = inputs.color * under_gloss;
        const Float glossy = max_component(gloss.reflectance.albedo(single));
        gloss_chance = glossy / max(glossy + max_component(diffuse), 1e-12f);
    }

    HOARFROST_INLINE void scale(Float factor) {
        gloss.reflectance.f0 *= factor;
        gloss.reflectance.f90 *= factor;
        diffuse *= factor;
    }

    BsdfEval evaluate(const Vec3& wo, const Vec3& wi) const { return with_diffuse(gloss.evaluate(wo, wi), wi); }

    HOARFROST_INLINE BsdfEval with_diffuse(const BsdfEval& glossy, const Vec3& wi) const {
        const Float matte = lambert(wi);
        return {mul_add(diffuse, matte, glossy.value), mix(matte, glossy.pdf, gloss_chance)};
    }

    HOARFROST_INLINE Float lambert(const Vec3& wi) const { return max(dot(gloss.ggx.normal, wi), 0.0f) * (1 / pi); }
};

}  // namespace hoarfrost::HOARFROST_ISA
