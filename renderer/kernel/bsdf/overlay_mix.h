#pragma once

#include "kernel/bsdf/bsdf.h"
#include "kernel/data/layer_data.h"

namespace hoarfrost::HOARFROST_ISA {

// A BSDF under overlays whose coverage differs from frame to frame. Lobes are evaluated and sampled once for the whole
// block; only the final blend is for each frame, so sharing a path adds no noise of its own.
class OverlayMix {
public:
    struct Entry {
        Opaque lobe;              // as bright as in any frame
        Vec3 diffuse[max_block];  // times the coverage
        Float coverage[max_block], kept[max_block];
        Float chance;
        int pass;
    };

    struct BsdfEvals {
        Vec3 base, base_diffuse;
        Vec3 glosses[max_overlays];
        Float lamberts[max_overlays];
        Float pdf;
    };

    explicit OverlayMix(const Bsdf& base) : base_(base) {}

    // For a base whose colour differs between frames, and that was made with one at least as bright as all.
    void vary_base(const Vec3* albedo, const Vec3& brightest, int frames) {
        const Vec3 inverse(1.0f / max(brightest.x, 1e-12f), 1.0f / max(brightest.y, 1e-12f),
                           1.0f / max(brightest.z, 1e-12f));
        for (int frame = 0; frame < frames; ++frame)
            dimming_[frame] = (brightest - albedo[frame]) * inverse * almost_one;
        base_varies_ = true;
    }

    // `lobe(albedo)` is asked for only if the overlay covers an active lane. Its chance keeps every frame's weight at 2
    // or less.
    template <class Lobe>
    HOARFROST_INLINE void add(const Float* coverage, const Float* hides, const Vec3* albedo, int frames, Mask active,
                              int pass, const Lobe& lobe) {
        Entry& entry = overlays_[count_];
        Float least = 1.0f, most = 0.0f;
        for (int frame = 0; frame < frames; ++frame) {
            entry.coverage[frame] = coverage[frame];
            entry.kept[frame] = 1.0f - hides[frame];
            least = min(least, hides[frame]);
            most = max(most, max(coverage[frame], hides[frame]));
        }
        if (!any(active & (most > 0.0f))) return;
        Vec3 brightest = albedo[0];
        for (int frame = 1; frame < frames; ++frame) {
            brightest = select(max_component(albedo[frame]) > max_component(brightest), albedo[frame], brightest);
        }
        entry.lobe = lobe(brightest);
        for (int frame = 0; frame < frames; ++frame)
            entry.diffuse[frame] = albedo[frame] * (entry.lobe.under_gloss * coverage[frame]);
        entry.chance = most / (most + 1.0f - least);
        entry.pass = pass;
        ++count_;
    }

    BsdfEvals evaluate(const Vec3& wi) const {
        BsdfEvals all;
        const BsdfEval base = base_.evaluate(wi);
        all.base = base.value;
        all.pdf = base.pdf;
        if (base_varies_) all.base_diffuse = base_.diffuse(wi);
        for (int i = 0; i < count_; ++i) {
            const Opaque& lobe = overlays_[i].lobe;
            const BsdfEval gloss = lobe.gloss.evaluate(base_.wo(), wi);
            all.glosses[i] = gloss.value;
            all.lamberts[i] = lobe.lambert(wi);
            all.pdf = mix(all.pdf, mix(all.lamberts[i], gloss.pdf, lobe.gloss_chance), overlays_[i].chance);
        }
        return all;
    }

    HOARFROST_INLINE Vec3 blend(const BsdfEvals& all, int frame) const {
        Vec3 value = base_varies_ ? all.base - all.base_diffuse * dimming_[frame] : all.base;
        for (int i = 0; i < count_; ++i) {
            const Entry& entry = overlays_[i];
            value = mul_add(value, entry.kept[frame],
                            mul_add(entry.diffuse[frame], all.lamberts[i], all.glosses[i] * entry.coverage[frame]));
        }
        return value;
    }

    // The share of the surface that the overlays cover: all, or those of one pass.
    HOARFROST_INLINE Float coverage(int frame, int pass = -1) const {
        Float covered = 0.0f;
        for (int i = 0; i < count_; ++i) {
            if (pass < 0 || overlays_[i].pass == pass) covered = mix(covered, 1.0f, overlays_[i].coverage[frame]);
        }
        return covered;
    }

    BsdfSample sample(Vec2 random, Float fresnel_random) const {
        Mask on_overlay[max_overlays];
        Mask taken = Mask::of(false);
        for (int i = count_ - 1; i >= 0; --i) {
            on_overlay[i] = choose(only(~taken, overlays_[i].chance), random.x);
            taken |= on_overlay[i];
        }
        Float on_base = random.x;
        LobeChoice lobe = base_.choose_lobe(on_base);
        for (int i = 0; i < count_; ++i) {
            const Mask gloss = choose(only(on_overlay[i], overlays_[i].lobe.gloss_chance), random.x);
            lobe.take(on_overlay[i], overlays_[i].lobe.gloss.ggx, ~gloss);
        }
        return base_.sample(lobe, {select(taken, random.x, on_base), random.y}, fresnel_random);
    }

    const Bsdf& base() const { return base_; }

private:
    const Bsdf& base_;
    Entry overlays_[max_overlays];
    int count_ = 0;
    Vec3 dimming_[max_block];
    bool base_varies_ = false;
};

}  // namespace hoarfrost::HOARFROST_ISA
