#pragma once

// The formulas of gennai's "Frost Overlay for Any Mesh", split into what a block's frames share and what they do not.

#include "effects/frost/values.h"
#include "effects/noise.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr float frost_f0 = 0.16f * 0.55f * 0.55f;

struct FrostPattern {
    Float field, dendrite, grain;
    Float roughness;
    Vec3 albedo;

    FrostPattern(const FrostData& layer, const Vec3& position) {
        const Vec3 scaled = position * layer.scale;
        const Vec3 p = scaled + Vec3(layer.pattern_shift);
        const Float ridge = ridged_noise(p);
        field = ridge * 0.72f + cloud_noise(p * 0.35f) * 0.28f;
        if (layer.spread > 0) field = field - length(position - Vec3(layer.origin)) * layer.spread;
        dendrite = smoothstep(0.46f, 0.8f, ridge);
        grain = smoothstep(0.84f, 0.97f, value_noise(scaled * 4.0f + Vec3(layer.grain_shift)));
        roughness = mix(Float(0.66f), 0.3f, max(dendrite, grain));
        const Vec3 ferns = mix(Vec3(layer.film_color), layer.frost_color, 0.14f + 0.66f * dendrite);
        albedo = mix(ferns, layer.frost_color, grain * 0.5f);
    }

    // The value of FrostFrame::edge at which the spreading edge is here.
    HOARFROST_INLINE Float reached_at(const FrostFrame& frame, Float world_y) const {
        if (frame.ground_bias == 0) return field;
        return field - frame.ground_bias * (smoothstep(0, frame.ground_height, world_y - frame.ground_level) - 0.35f);
    }

    HOARFROST_INLINE Float full_alpha(const FrostFrame& frame) const {
        return max(mix(Float(frame.film_opacity), 0.95f, dendrite), grain * 0.9f);
    }
};

HOARFROST_INLINE Float rim_share(const FrostFrame& frame, Float cos_view) {
    return frame.rim_only > 0 ? mix(Float(1.0f), smoothstep(0.25f, 0.75f, 1.0f - cos_view), frame.rim_only) : 1.0f;
}

struct FrostState {
    Float alpha;
    Vec3 emission;  // not yet multiplied by alpha
};

HOARFROST_INLINE FrostState frost_state(const FrostPattern& pattern, const FrostFrame& frame, Float world_y,
                                        Float cos_view) {
    const Float lead = pattern.reached_at(frame, world_y) - frame.edge;
    Float alpha = smoothstep(-frost_onset, frost_saturation, lead) * pattern.full_alpha(frame) * frame.opacity;
    alpha *= rim_share(frame, cos_view);
    alpha = only(alpha >= 0.004f, min(alpha, 1.0f));
    const Float edge_line = exp(sqr(lead) * -100.0f) * frame.glow;
    const Float glow = (edge_line * 0.5f + pattern.grain * 0.1f) * alpha * frame.emission;
    return {alpha, mul_add(frame.edge_glow_color, glow, pattern.albedo * (frame.emission * 0.22f))};
}

}  // namespace hoarfrost::HOARFROST_ISA
