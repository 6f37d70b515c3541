#pragma once

#include "kernel/bsdf/anisotropy.h"
#include "kernel/bsdf/glass.h"
#include "kernel/bsdf/sheen.h"

namespace hoarfrost::HOARFROST_ISA {

// The lobe that each lane samples. Choosing it first lets all lanes share one sampling routine.
struct LobeChoice {
    Vec3 normal;
    Float alpha;
    Mask diffuse, glass;
    Mask base;  // the lobe is the bottom one's gloss or diffuse, and not a coat's

    HOARFROST_INLINE void take(Mask lanes_to_change, const Ggx& ggx, Mask is_diffuse) {
        normal = select(lanes_to_change, ggx.normal, normal);
        alpha = select(lanes_to_change, ggx.alpha, alpha);
        diffuse = (lanes_to_change & is_diffuse) | (~lanes_to_change & diffuse);
        glass &= ~lanes_to_change;
        base &= ~lanes_to_change;
    }
};

struct BsdfSample {
    Vec3 direction;
    Mask valid, passes;  // through glass
    Float reflectance;   // the chance that it would not pass, once its lobe and facet were drawn
    Mask crosses;        // by any lobe
};

// A glTF material at a point. Add the optional lobes from the bottom up; one that is absent costs nothing.
class Bsdf {
public:
    Bsdf(const Vec3& normal, const Vec3& wo, const OpaqueInputs& inputs) : wo_(wo), opaque_(normal, wo, inputs) {}

    void stretch_gloss(const Vec3& tangent, Float strength, const OpaqueInputs& inputs) {
        stretched_ = {opaque_.gloss.ggx, wo_, tangent, strength};
        opaque_.share_light(inputs, stretched_albedo(stretched_, wo_, inputs.roughness, strength));
        is_stretched_ = true;
    }

    // Sends a share of the diffuse light out on the far side.
    void add_translucency(Float share, const Vec3& color) {
        // The gloss's chance was set against the reflected colour alone, which may be black.
        const Float before = max_component(opaque_.diffuse);
        const Float glossy =
            select(before > 0.0f, before * opaque_.gloss_chance / max(1.0f - opaque_.gloss_chance, 1e-6f),
                   1.0f - opaque_.under_gloss);
        translucent_ = color * (share * opaque_.under_gloss);
        opaque_.diffuse *= 1.0f - share;
        const Float matte = max_component(opaque_.diffuse) + max_component(translucent_);
        opaque_.gloss_chance = glossy / max(glossy + matte, 1e-12f);
        // Sheen is sampled with the near side.
        translucent_chance_ = min(max_component(translucent_) / max(matte, 1e-12f), 0.9f);
        is_translucent_ = true;
    }

    void add_glass(Float share, const GlassInputs& inputs) {
        // An index near 1 would leave refraction's half vector undefined.
        const auto apart = [&](Float eta) {
            return inputs.solid ? 1.0f + copy_sign(max(abs(eta - 1.0f), 0.01f), eta - 1.0f) : eta;
        };
        const Ggx& ggx = opaque_.gloss.ggx;
        const Float gain = share * glass_gain(ggx, inputs.roughness, inputs.eta, inputs.solid);
        glass_ = {ggx,         apart(inputs.eta * inputs.dispersion), inputs.specular, inputs.solid, inputs.tint, gain,
                  inputs.shift};
        glass_chance_ = share;
        scale_lobes(1.0f - share);
        has_glass_ = true;
    }

    void add_sheen(const Vec3& color, Float roughness) {
        const Float albedo = sheen_albedo().at(opaque_.gloss.ggx.cos_out, roughness).x;
        // At grazing views the formula reflects more than it receives.
        const Float limit = 1.0f / max(albedo, 1.0f);
        const Float reflected = saturate(max_component(color) * albedo * limit);
        scale_lobes(1.0f - reflected);
        // Sheen is sampled with the diffuse lobe, which a metal or glass would otherwise never choose.
        opaque_.gloss_chance *= 1.0f - reflected;
        if (has_glass_) glass_chance_ *= 1.0f - reflected;
        sheen_color_ = color * limit;
        sheen_roughness_ = roughness;
        has_sheen_ = true;
    }

    void add_clearcoat(const Vec3& normal, Float strength, Float roughness) {
        coat_.ggx = Ggx(normal, wo_, roughness);
        const Vec2 single = ggx_albedo().at(coat_.ggx.cos_out, roughness);
        const Reflectance full = Reflectance{Vec3(0.04f), Vec3(1.0f)}.compensated(single);
        coat_.reflectance = {full.f0 * strength, full.f90 * strength};
        const Float reflected = saturate(coat_.reflectance.albedo(single).x);
        scale_lobes(1.0f - reflected);
        coat_chance_ = reflected / mul_add(1.0f - reflected, 0.4f, reflected);
        has_coat_ = true;
    }

    HOARFROST_INLINE BsdfEval evaluate(const Vec3& wi) const {
        BsdfEval sum = is_stretched_ || is_translucent_ ? evaluate_unusual_base(wi) : opaque_.evaluate(wo_, wi);
        const auto add = [&](const BsdfEval& lobe, Float chance) {
            sum = {sum.value + lobe.value, mix(sum.pdf, lobe.pdf, chance)};
        };
        if (has_glass_) add(glass_.evaluate(wo_, wi), glass_chance_);
        if (has_sheen_) sum.value += sheen_color_ * sheen_response(normal(), wo_, wi, sheen_roughness_);
        if (has_coat_) add(coat_.evaluate(wo_, wi), coat_chance_);
        return sum;
    }

    // Uses up a part of `random`, and leaves it uniform.
    LobeChoice choose_lobe(Float& random) const {
        const Mask none = Mask::of(false);
        const Mask coat = has_coat_ ? choose(coat_chance_, random) : none;
        const Mask glass = has_glass_ ? choose(only(~coat, glass_chance_), random) : none;
        const Mask gloss = choose(only(~(coat | glass), opaque_.gloss_chance), random);
        LobeChoice choice{normal(), opaque_.gloss.ggx.alpha, ~(gloss | glass), glass, ~glass};
        if (has_coat_) choice.take(coat, coat_.ggx, none);
        return choice;
    }

    BsdfSample sample(const LobeChoice& lobe, Vec2 random, Float fresnel_random) const {
        Basis basis(lobe.normal);
        Vec2 alpha{select(lobe.diffuse, 1.0f, lobe.alpha), select(lobe.diffuse, 1.0f, lobe.alpha)};
        if (is_stretched_) {
            const Mask along = lobe.base & ~lobe.diffuse;
            basis.x = select(along, stretched_.axes.x, basis.x);
            basis.y = select(along, stretched_.axes.y, basis.y);
            alpha.x = select(along, stretched_.alpha.x, alpha.x);
        }
        Mask crosses = Mask::of(false);
        if (is_translucent_) crosses = choose(only(lobe.base & lobe.diffuse, translucent_chance_), random.x);
        // The cosine-weighted hemisphere is the distribution of visible normals at alpha 1, seen from above.
        const Vec3 view = select(lobe.diffuse, Vec3(0.0f, 0.0f, 1.0f), basis.to_local(wo_));
        const Vec3 half = basis.to_world(sample_visible_normal(view, alpha, random));
        Vec3 direction = select(lobe.diffuse, half, reflect(wo_, half));
        if (is_translucent_) direction = select(crosses, -half, direction);
        Mask passes = Mask::of(false);
        Float reflectance = 1.0f;
        if (has_glass_) {
            reflectance = select(lobe.glass, glass_.reflectance(dot(wo_, half)), 1.0f);
            passes = lobe.glass & (fresnel_random >= reflectance);
            direction = select(passes, glass_.transmit(wo_, half), direction);
        }
        const Float cosine = dot(direction, lobe.normal);
        crosses |= passes;
        return {direction, select(crosses, -cosine, cosine) > 0.0f, passes, reflectance, crosses};
    }

    // The part of `evaluate` that follows the base colour.
    HOARFROST_INLINE Vec3 diffuse(const Vec3& wi) const { return opaque_.diffuse * opaque_.lambert(wi); }

    const Vec3& normal() const { return opaque_.gloss.ggx.normal; }
    const Vec3& wo() const { return wo_; }
    bool has_glass() const { return has_glass_; }
    bool is_translucent() const { return is_translucent_; }

private:
    [[gnu::noinline]] BsdfEval evaluate_unusual_base(const Vec3& wi) const {
        const BsdfEval glossy = is_stretched_ ? stretched_gloss(stretched_, opaque_.gloss.reflectance, wo_, wi)
                                              : opaque_.gloss.evaluate(wo_, wi);
        const BsdfEval near = opaque_.with_diffuse(glossy, wi);
        if (!is_translucent_) return near;
        const Float lambert = -dot(normal(), wi) * (1 / pi);
        return {mul_add(translucent_, max(lambert, 0.0f), near.value),
                max(mul_add(lambert, (1.0f - opaque_.gloss_chance) * translucent_chance_, near.pdf), 0.0f)};
    }

    void scale_lobes(Float factor) {
        opaque_.scale(factor);
        if (has_glass_) glass_.gain *= factor;
        if (has_sheen_) sheen_color_ *= factor;
        if (is_translucent_) translucent_ *= factor;
    }

    Vec3 wo_;
    Opaque opaque_;
    Glass glass_;
    Gloss coat_;
    StretchedGgx stretched_;
    Vec3 sheen_color_, translucent_;
    Float glass_chance_, coat_chance_, translucent_chance_, sheen_roughness_;
    bool is_stretched_ = false, is_translucent_ = false, has_glass_ = false, has_sheen_ = false, has_coat_ = false;
};

}  // namespace hoarfrost::HOARFROST_ISA
