#pragma once

#include <array>
#include <memory>

#include "core/math.h"

namespace hoarfrost::inline kernel_data {

// The most frames that share one set of paths, and the most overlays on one surface.
inline constexpr int max_block = 16;
inline constexpr int max_overlays = 8;

// A point of a surface, for an effect's field.
struct FieldPoint {
    vec4 world;
    vec4 pattern;
    vec4 uv;
};

// An effect's SIMD code for one instruction set. kernel/effect.h has the part that only the kernel can call.
struct LayerKernel {
    // For each point, the value of the layer's control at which its front gets there, and a weight of its choosing.
    // The world fits `progress` with it, and finds what glows.
    void (*field)(const void* values, int frame, const FieldPoint* points, size_t count, vec2* results);
};

// Where a layer's front is in one frame. The defaults know nothing, which costs time and is never wrong.
struct Front {
    float offset = 0, thickness = 0;  // it glows where the field is at most this much above the offset
    // Ranges of world height.
    vec2 glowing{-infinity, infinity};
    vec2 present{-infinity, infinity};  // outside it, all is hole
    vec2 solid{infinity, -infinity};    // inside it, nothing is
};

// One layer over a block of frames.
struct LayerData {
    const LayerKernel* kernel = nullptr;
    std::shared_ptr<const void> values;  // the effect's own, for its kernel
    int pass = -1;                       // among the layers' passes
    float glow = 0;                      // the luminance of its front, if that is to be sampled as a light
    int uv_set = 0;                      // that its field reads
    std::array<Front, max_block> fronts;
};

}  // namespace hoarfrost::inline kernel_data
