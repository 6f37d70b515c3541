#pragma once

#include "kernel/bsdf/bsdf.h"
#include "kernel/layers/frost.h"

namespace hoarfrost::HOARFROST_ISA {

// A BSDF under overlays whose coverage differs from frame to frame. Lobes are evaluated and sampled once for the whole
// block; only the final blend is for each frame, so sharing a path adds no noise of its own.
class OverlayMix {
public:
    struct Overlay {
        Opaque lobe;
        Float coverage[max_block];
        Float chance;
    };

    struct BsdfEvals {
        Vec3 base;
        Vec3 overlays[max_layers];
        Float pdf;
    };

    explicit OverlayMix(const Bsdf& base) : base_(base) {}

    // Set the next overlay's lobe and coverage, then add it.
    Overlay& next_overlay() { return overlays_[count_]; }

    // The chance keeps every frame's weight at 2 or less.
    void add_coat(Float least_coverage, Float most_coverage) {
        overlays_[count_++].chance = most_coverage / (most_coverage + 1.0f - least_coverage);
    }

    BsdfEvals evaluate(const Vec3& wi) const {
        BsdfEvals all;
        const BsdfEval base = base_.evaluate(wi);
        all.base = base.value;
        all.pdf = base.pdf;
        for (int i = 0; i < count_; ++i) {
            const BsdfEval overlay = overlays_[i].lobe.evaluate(base_.wo(), wi);
            all.overlays[i] = overlay.value;
            all.pdf = mix(all.pdf, overlay.pdf, overlays_[i].chance);
        }
        return all;
    }

    HOARFROST_INLINE Vec3 blend(const BsdfEvals& all, int frame) const {
        Vec3 value = all.base;
        for (int i = 0; i < count_; ++i) value = mix(value, all.overlays[i], overlays_[i].coverage[frame]);
        return value;
    }

    // The share of the surface that the overlays cover.
    HOARFROST_INLINE Float coverage(int frame) const {
        Float covered = 0.0f;
        for (int i = 0; i < count_; ++i) covered = mix(covered, 1.0f, overlays_[i].coverage[frame]);
        return covered;
    }

    BsdfSample sample(Vec2 random, Float fresnel_random) const {
        Mask on_coat[max_layers];
        Mask taken = Mask::of(false);
        for (int i = count_ - 1; i >= 0; --i) {
            on_coat[i] = choose(only(~taken, overlays_[i].chance), random.x);
            taken |= on_coat[i];
        }
        Float on_base = random.x;
        LobeChoice lobe = base_.choose_lobe(on_base);
        for (int i = 0; i < count_; ++i) {
            const Mask gloss = choose(only(on_coat[i], overlays_[i].lobe.gloss_chance), random.x);
            lobe.take(on_coat[i], overlays_[i].lobe.gloss.ggx, ~gloss);
        }
        return base_.sample(lobe, {select(taken, random.x, on_base), random.y}, fresnel_random);
    }

    const Bsdf& base() const { return base_; }
    int overlays() const { return count_; }

private:
    const Bsdf& base_;
    Overlay overlays_[max_layers];
    int count_ = 0;
};

inline Opaque frost_lobe(const FrostPattern& pattern, const Vec3& normal, const Vec3& wo) {
    return {normal, wo, {pattern.albedo, 0.0f, pattern.roughness, {Vec3(frost_f0), Vec3(1.0f)}}};
}

}  // namespace hoarfrost::HOARFROST_ISA
