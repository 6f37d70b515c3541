#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "image/image.h"

namespace hoarfrost::inline kernel_data {

// The hit nearest to a pixel's centre. Averages would give values that belong to no surface.
struct CentralHit {
    float distance_to_center = infinity;
    float depth = 1e10f;
    vec4 motion{0};  // in pixels, right and up: to the next frame, then to the previous one
};

// The surfaces seen in a pixel and their sample counts, in order of first sight.
struct Mattes {
    static constexpr int capacity = 8;
    std::array<uint32_t, capacity> ids{};
    std::array<float, capacity> samples{};
    float total_samples = 0;
};

// What Cryptomatte calls a part.
struct MatteName {
    std::string object, material;

    auto operator<=>(const MatteName&) const = default;
};

// What the kernel gathers for one frame, as means over each pixel. It fills the planes that are not empty.
struct Film {
    Image color;   // light, and alpha; only scattered light when `direct` is in use
    Image direct;  // emission and sky seen by the camera, which have no noise to remove
    Image emission;
    Image albedo;
    Image normal;         // and the coverage of all surfaces
    Image catcher_glow;   // the light that glowing surfaces put on a shadow catcher
    Image catcher_shade;  // the luminance of all other light on it, the same with nothing near, and in w its coverage
    Image unlit;          // the part of the light that is unlit colour, and its coverage
    std::vector<Grid<float>> layer_passes;  // the share of each pixel that a type of layer covers
    Grid<CentralHit> central;
    Grid<Mattes> mattes;
    float exposure = 1;  // at which its noise was judged
    bool has_noisy_alpha = false;
    bool filters_highlights = false;  // the emission's w is the mean of L / (1 + L), for its exposed brightness L
};

}  // namespace hoarfrost::inline kernel_data
