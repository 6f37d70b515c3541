#pragma once

#include "kernel/bsdf/bsdf.h"
#include "kernel/layers/frost.h"

namespace hoarfrost::HOARFROST_ISA {

// A BSDF under coats whose coverage differs from frame to frame. Lobes are evaluated and sampled once for the whole
// block; only the final blend is for each frame, so sharing a path adds no noise of its own.
class Coated {
public:
    struct Coat {
        Opaque lobe;
        Float coverage[max_block];
        Float chance;
    };

    struct Responses {
        Vec3 base;
        Vec3 coats[max_layers];
        Float pdf;
    };

    explicit Coated(const Bsdf& base) : base_(base) {}

    // Set the next coat's lobe and coverage, then add it.
    Coat& next_coat() { return coats_[count_]; }

    // The chance keeps every frame's weight at 2 or less.
    void add_coat(Float least_coverage, Float most_coverage) {
        coats_[count_++].chance = most_coverage / (most_coverage + 1.0f - least_coverage);
    }

    Responses evaluate(const Vec3& in) const {
        Responses all;
        const Response base = base_.evaluate(in);
        all.base = base.value;
        all.pdf = base.pdf;
        for (int i = 0; i < count_; ++i) {
            const Response coat = coats_[i].lobe.evaluate(base_.out(), in);
            all.coats[i] = coat.value;
            all.pdf = mix(all.pdf, coat.pdf, coats_[i].chance);
        }
        return all;
    }

    HOARFROST_INLINE Vec3 blend(const Responses& all, int frame) const {
        Vec3 value = all.base;
        for (int i = 0; i < count_; ++i) value = mix(value, all.coats[i], coats_[i].coverage[frame]);
        return value;
    }

    // The share of the surface that the coats cover.
    HOARFROST_INLINE Float coverage(int frame) const {
        Float covered = 0.0f;
        for (int i = 0; i < count_; ++i) covered = mix(covered, 1.0f, coats_[i].coverage[frame]);
        return covered;
    }

    Scattered sample(Vec2 random, Float fresnel_random) const {
        Mask on_coat[max_layers];
        Mask taken = Mask::of(false);
        for (int i = count_ - 1; i >= 0; --i) {
            on_coat[i] = choose(only(~taken, coats_[i].chance), random.x);
            taken |= on_coat[i];
        }
        Float on_base = random.x;
        LobeChoice lobe = base_.choose_lobe(on_base);
        for (int i = 0; i < count_; ++i) {
            const Mask gloss = choose(only(on_coat[i], coats_[i].lobe.gloss_chance), random.x);
            lobe.take(on_coat[i], coats_[i].lobe.gloss.ggx, ~gloss);
        }
        return base_.sample(lobe, {select(taken, random.x, on_base), random.y}, fresnel_random);
    }

    const Bsdf& base() const { return base_; }
    int coats() const { return count_; }

private:
    const Bsdf& base_;
    Coat coats_[max_layers];
    int count_ = 0;
};

inline Opaque frost_lobe(const FrostPattern& pattern, const Vec3& normal, const Vec3& out) {
    return {normal, out, {pattern.albedo, 0.0f, pattern.roughness, {Vec3(frost_f0), Vec3(1.0f)}}};
}

}  // namespace hoarfrost::HOARFROST_ISA
