#pragma once

#include "kernel/bsdf/glass.h"
#include "kernel/bsdf/sheen.h"

namespace hoarfrost::HOARFROST_ISA {

// The lobe that each lane samples. Choosing it first lets all lanes share one sampling routine.
struct LobeChoice {
    Vec3 normal;
    Float alpha;
    Mask diffuse, glass;

    HOARFROST_INLINE void take(Mask lanes_to_change, const Ggx& ggx, Mask is_diffuse) {
        normal = select(lanes_to_change, ggx.normal, normal);
        alpha = select(lanes_to_change, ggx.alpha, alpha);
        diffuse = (lanes_to_change & is_diffuse) | (~lanes_to_change & diffuse);
        glass &= ~lanes_to_change;
    }
};

struct Scattered {
    Vec3 direction;
    Mask valid, passes;
    Float reflectance;  // the chance that it would not pass, once its lobe and facet were drawn
};

// A glTF material at a point. Add the optional lobes from the bottom up; one that is absent costs nothing.
class Bsdf {
public:
    Bsdf(const Vec3& normal, const Vec3& out, const OpaqueInputs& inputs) : out_(out), opaque_(normal, out, inputs) {}

    void add_glass(Float share, const Vec3& tint, Float roughness, Float specular, float ior, bool solid,
                   Mask outside) {
        // An index near 1 bends nothing, and would leave refraction's half vector undefined.
        solid = solid && ior > 1.01f;
        const Ggx& ggx = opaque_.gloss.ggx;
        const Float gain = share * glass_gain(ggx, roughness, ior, solid, outside);
        glass_ = {ggx, solid ? select(outside, Float(ior), 1 / ior) : ior, specular, solid, tint, gain};
        glass_chance_ = share;
        opaque_.scale(1.0f - share);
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
        coat_.ggx = Ggx(normal, out_, roughness);
        const Vec2 single = ggx_albedo().at(coat_.ggx.cos_out, roughness);
        const Reflectance full = Reflectance{Vec3(0.04f), Vec3(1.0f)}.compensated(single);
        coat_.reflectance = {full.f0 * strength, full.f90 * strength};
        const Float reflected = saturate(coat_.reflectance.albedo(single).x);
        scale_lobes(1.0f - reflected);
        coat_chance_ = reflected / mul_add(1.0f - reflected, 0.4f, reflected);
        has_coat_ = true;
    }

    HOARFROST_INLINE Response evaluate(const Vec3& in) const {
        Response sum = opaque_.evaluate(out_, in);
        const auto add = [&](const Response& lobe, Float chance) {
            sum = {sum.value + lobe.value, mix(sum.pdf, lobe.pdf, chance)};
        };
        if (has_glass_) add(glass_.evaluate(out_, in), glass_chance_);
        if (has_sheen_) sum.value += sheen_color_ * sheen_response(normal(), out_, in, sheen_roughness_);
        if (has_coat_) add(coat_.evaluate(out_, in), coat_chance_);
        return sum;
    }

    // Uses up a part of `random`, and leaves it uniform.
    LobeChoice choose_lobe(Float& random) const {
        const Mask none = Mask::of(false);
        const Mask coat = has_coat_ ? choose(coat_chance_, random) : none;
        const Mask glass = has_glass_ ? choose(only(~coat, glass_chance_), random) : none;
        const Mask gloss = choose(only(~(coat | glass), opaque_.gloss_chance), random);
        LobeChoice choice{normal(), opaque_.gloss.ggx.alpha, ~(gloss | glass), glass};
        if (has_coat_) choice.take(coat, coat_.ggx, none);
        return choice;
    }

    Scattered sample(const LobeChoice& lobe, Vec2 random, Float fresnel_random) const {
        const Basis basis(lobe.normal);
        // The cosine-weighted hemisphere is the distribution of visible normals at alpha 1, seen from above.
        const Vec3 view = select(lobe.diffuse, Vec3(0.0f, 0.0f, 1.0f), basis.to_local(out_));
        const Vec3 half = basis.to_world(sample_visible_normal(view, select(lobe.diffuse, 1.0f, lobe.alpha), random));
        Vec3 direction = select(lobe.diffuse, half, reflect(out_, half));
        Mask passes = Mask::of(false);
        Float reflectance = 1.0f;
        if (has_glass_) {
            reflectance = select(lobe.glass, glass_.reflectance(dot(out_, half)), 1.0f);
            passes = lobe.glass & (fresnel_random >= reflectance);
            direction = select(passes, glass_.transmit(out_, half), direction);
        }
        const Float cosine = dot(direction, lobe.normal);
        return {direction, select(passes, -cosine, cosine) > 0.0f, passes, reflectance};
    }

    const Vec3& normal() const { return opaque_.gloss.ggx.normal; }
    const Vec3& out() const { return out_; }
    bool has_glass() const { return has_glass_; }

private:
    void scale_lobes(Float factor) {
        opaque_.scale(factor);
        if (has_glass_) glass_.gain *= factor;
        if (has_sheen_) sheen_color_ *= factor;
    }

    Vec3 out_;
    Opaque opaque_;
    Glass glass_;
    Gloss coat_;
    Vec3 sheen_color_;
    Float glass_chance_, coat_chance_, sheen_roughness_;
    bool has_glass_ = false, has_sheen_ = false, has_coat_ = false;
};

}  // namespace hoarfrost::HOARFROST_ISA
