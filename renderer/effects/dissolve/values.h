#pragma once

#include "assets/texture.h"
#include "effects/sweep_data.h"
#include "kernel/data/layer_data.h"

namespace hoarfrost {

enum DissolveRegion : uint32_t { region_blend, region_border, region_kept };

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

// The greatest slope of its noise: 1.5 in each octave, times the octave's frequency and weight.
inline constexpr float burn_noise_steepness = 30;

// A ragged front. Its lengths, and each frame's offset, are in the unit space.
struct BurnData {
    Sweep sweep;
    float raggedness = 0, cell_size = 0, ramp_width = 0, char_width = 0, veins = 0;
    float noise_scale = 1, noise_shift = 0;
    vec3 core{0}, border{0};  // radiance
    vec3 char_color{0};
};

struct DissolveData {
    bool is_ragged = false;
    BurnData burn;
    float direction = 1;
    TextureSlot noise_texture;  // absent, the noise is built in
    vec2 noise_uv_scale{1};
    float noise_length = 1;  // the distance in the pattern's space that built-in noise treats as one UV unit
    std::array<DissolveFrame, max_block> frames;

    [[gnu::always_inline]] float noise_peak() const { return noise_texture ? noise_texture.texture->peak : 1; }
};

}  // namespace hoarfrost
