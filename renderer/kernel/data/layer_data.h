#pragma once

#include <array>
#include <cstddef>

#include "assets/texture.h"

namespace hoarfrost {

// The most frames that share one set of paths, and the most layers of each type on a surface.
inline constexpr int max_block = 16;
inline constexpr int max_layers = 4;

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

struct FrostData {
    float scale = 1;
    float pattern_shift = 0;
    float grain_shift = 0;
    vec3 film_color{0};
    vec3 frost_color{0};
    vec3 origin{0};
    float spread = 0;  // how much the edge rises for each unit of distance from the origin
    bool mesh_space = false;
    std::array<FrostFrame, max_block> frames;

    void set_seed(int seed) {
        pattern_shift = static_cast<float>(seed % 251) * 0.37f;
        grain_shift = static_cast<float>(seed);
    }
};

// The shader's "frequency" divides the position, so it is a wavelength.
inline vec3 dissolve_wavelengths(float frequency, float phase) {
    return {frequency, frequency + 2 - phase, frequency + 3 - phase};
}

struct DissolveFrame {
    float offset = 0;
    float border_height = 0;
    float wave_amplitude = 0;
    vec3 wavelengths{1};
    float noise_influence = 0;
    vec2 noise_scroll{0};  // in UV units
};

struct DissolveData {
    float direction = 1;
    TextureSlot noise_texture;  // absent, the noise is built in
    vec2 noise_uv_scale{1};
    float noise_length = 1;  // the distance in the pattern's space that built-in noise treats as one UV unit
    std::array<DissolveFrame, max_block> frames;

    [[gnu::always_inline]] float noise_peak() const { return noise_texture ? noise_texture.texture->peak : 1; }
};

struct ProbePoint {
    vec4 world;
    vec4 pattern;
    vec4 uv;
};

// The kernel's layer formulas, lent to the world so that it can fit `progress` and find glowing borders.
struct LayerProbe {
    // For each point, the edge at which its field is reached, and its alpha once covered.
    void (*frost)(const FrostData& layer, int frame, const ProbePoint* points, size_t count, float* edges,
                  float* alphas);
    // For each point, the offset that dissolves it.
    void (*dissolve)(const DissolveData& layer, int frame, const ProbePoint* points, size_t count, float* offsets);
};

}  // namespace hoarfrost
