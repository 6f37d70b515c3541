#pragma once

#include <array>
#include <memory>

#include "core/math.h"
#include "scene/limits.h"

namespace hoarfrost::inline kernel_data {

// The most frames that share one set of paths, and the most overlays on one surface.
inline constexpr int max_block = 17;
inline constexpr int max_overlays = max_layers_in_all;

// Where a point lies at rest, so that patterns stick to it: in its model, in its mesh's own coordinates, or in the
// world with every object full-grown where it stands in frame 1.
enum class Space { model, mesh, anchor };

// A point of a surface, for an effect's field.
struct FieldPoint {
    vec4 world;
    vec4 pattern;
    vec4 uv;
};

struct FrameData;
struct LayerData;
struct Surface;

// A point of a triangle, seen along a direction.
struct GlowProbe {
    vec4 direction;
    vec2 barycentric;
    uint32_t instance, triangle;
};

// An effect's SIMD code for one instruction set. kernel/effect.h has the part that only the kernel can call.
struct LayerKernel {
    // For each point, the value of the layer's control at which its front gets there, and a weight of its choosing.
    // The world fits `progress` with it, and finds what glows.
    void (*field)(const void* values, int frame, const FieldPoint* points, size_t count, vec2* results);
    // For an effect whose glow has no front: the most light that each point casts in any frame, as a luminance.
    void (*glow)(const LayerData& layer, const FrameData& data, const Surface& surface, const GlowProbe* probes,
                 size_t count, float* results);
    // The world positions and normals of some vertices of the data's one instance, whose triangle i has vertex i at
    // every corner.
    void (*displace)(const void* values, const FrameData& data, const Surface& surface, uint32_t first, uint32_t end,
                     vec3* positions, vec3* normals);
};

// Where a layer's front is in one frame. The defaults know nothing, which costs time and is never wrong.
struct Front {
    float offset = 0, thickness = 0;  // it glows where the field is at most this much above the offset
    // Ranges of world height.
    vec2 glowing{-infinity, infinity};
    vec2 present{-infinity, infinity};  // outside it, all is hole
    vec2 solid{infinity, -infinity};    // inside it, nothing is
};

// A rectangle that adds light to, and may veil, what the camera sees directly, in a mirror or through glass.
struct Sprite {
    enum class Shape { spot, square, star, tongue, puff };
    Shape shape = Shape::spot;
    int frame = 0;
    vec3 core{0}, rim{0};  // its radiance
    float phase = 0;       // of a tongue's or a puff's noise, in turns
    uint32_t seed = 0;
    float density = 0;                    // its optical depth, where it is thickest
    float softness = 0;                   // it fades out over this distance before a surface
    vec3 center{0}, across{0}, along{0};  // the last two reach its edges
};

// One layer over a block of frames.
struct LayerData {
    const LayerKernel* kernel = nullptr;
    std::shared_ptr<const void> values;  // the effect's own, for its kernel
    int pass = -1;                       // among the layers' passes
    float glow = 0;                      // the luminance of its front, if that is to be sampled as a light
    float spill = 1;                     // a factor on the light that its overlay then casts
    float glow_floor = 0;                // so much of each channel only shows, and lights nothing
    Space space = Space::model;          // of the pattern that its field reads
    float field_unit = 1;                // in metres
    // For a cut that keeps all above its offset, and whose field reads only that space, alike in all frames: two
    // points' fields differ by at most this times their distance, plus `step`.
    float steepness = infinity, step = 0;
    int uv_set = 0;  // that its field reads
    std::array<Front, max_block> fronts;
};

}  // namespace hoarfrost::inline kernel_data
