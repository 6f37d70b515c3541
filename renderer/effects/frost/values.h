#pragma once

#include "effects/sweep_data.h"
#include "kernel/data/layer_data.h"

namespace hoarfrost {

// Coverage rises from 0 to 1 while the field goes from this far below the edge to this far above it.
inline constexpr float frost_onset = 0.08f;
inline constexpr float frost_saturation = 0.18f;

// What the frames of a block may differ in.
struct FrostFrame {
    float edge = 0;  // the value of the field that frost has spread to
    float glow = 0;  // of that edge
    float opacity = 0;
    float film_opacity = 0;
    float rim_only = 0;
    float ground_bias = 0;
    float ground_level = 0;
    float ground_height = 1;
    float emission = 0;
    vec3 edge_glow_color{0};

    void set_amount(float frost_amount) {
        const float amount = glm::clamp(frost_amount, 0.0f, 1.0f);
        edge = 1 - amount;
        glow = 1 - 0.6f * amount;
        if (amount <= 0) opacity = 0;
    }
};

// A crust shows from this far ahead of its front, and is complete this far behind it.
inline constexpr float crust_lead = 0.12f;
inline constexpr float crust_depth = 0.22f;
// The side of the map of heights, seen from above, under which nothing settles.
inline constexpr int shelter_size = 256;

struct CrustData {
    Sweep sweep;
    float raggedness = 0, powder = 0, feathers = 0, cracks = 0, patchiness = 0, settling = 0, relief = 0, roughness = 0;
    const float* shelter = nullptr;  // if it settles
};

struct FrostData {
    bool is_crust = false;
    CrustData crust;
    float scale = 1;
    float pattern_shift = 0;
    float grain_shift = 0;
    vec3 film_color{0};
    vec3 frost_color{0};
    vec3 origin{0};
    float spread = 0;  // how much the edge rises for each unit of distance from the origin
    Space space = Space::model;
    std::array<FrostFrame, max_block> frames;

    void set_seed(int seed) {
        pattern_shift = static_cast<float>(seed % 251) * 0.37f;
        grain_shift = static_cast<float>(seed);
    }
};

}  // namespace hoarfrost
