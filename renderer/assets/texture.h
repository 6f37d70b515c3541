#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/math.h"
#include "scene/material_spec.h"

namespace hoarfrost::inline assets {

// RGBA, 8 bits each with red lowest, straight alpha, top row first, and every mip level down to 1x1.
// Level n is max(1, width >> n) by max(1, height >> n), averaged in linear light.
struct Texture {
    int width = 0;
    int height = 0;
    bool srgb = false;       // whether red, green and blue are sRGB-encoded
    bool has_alpha = false;  // whether any texel's alpha is below 1
    std::vector<uint32_t> texels;
    std::vector<float> gains;  // multiply each texel's decoded colour; empty unless some pass 1
    float peak = 1;            // the largest of those
    std::vector<int32_t> level_offsets;
    std::string mistake;  // why it has no image, which matters only if a scene shows it
    std::string name;
};

// Given the size and the first level's texels and gains, adds the other levels and sets has_alpha and peak.
void build_levels(Texture& texture);

// Sets a texel, and its gain if the texture has them, from linear values.
void set_texel(Texture& texture, size_t index, vec4 value);

// A texture as a material uses it. UVs are glTF's: (0, 0) is the top left corner.
struct TextureSlot {
    std::shared_ptr<const Texture> texture;
    vec3 u_row{1, 0, 0};  // u' = dot(u_row, (u, v, 1))
    vec3 v_row{0, 1, 0};
    int uv_set = 0;   // 0 or 1
    int channel = 0;  // the one that a single-valued input reads
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    std::optional<bool> nearest;  // undeclared, it follows from the size
    Projection projection = Projection::uv;
    vec3 projection_scale{1}, projection_offset{0};
    float sharpness = 1;  // of the blend between a projection's three planes

    explicit operator bool() const { return texture != nullptr; }
    // So small a texture is pixel art or a palette.
    [[gnu::always_inline]] bool is_crisp() const {
        return nearest.value_or(texture->width <= 64 && texture->height <= 64);
    }
    // As KHR_texture_transform defines it; rotation is in radians.
    void set_transform(vec2 offset, float rotation, vec2 scale);
    // Of the nearest texel in a mip level, for work outside the kernel. Every wrap is taken as `repeat`.
    size_t texel_index(vec2 uv, int level = 0) const;
};

}  // namespace hoarfrost::inline assets
