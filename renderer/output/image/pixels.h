#pragma once

#include <bit>
#include <cstdint>

#include <glm/ext/vector_uint4_sized.hpp>

#include "image/image.h"

namespace hoarfrost::inline output {

// sRGB with straight alpha. Where alpha is 0 the colour is too, so equal-looking pixels are equal.
using Rgba8 = glm::u8vec4;
using Frame = Grid<Rgba8>;

inline uint32_t packed(Rgba8 pixel) { return std::bit_cast<uint32_t>(pixel); }

template <class Pixel>
ivec2 size_of(const Grid<Pixel>& grid) {
    return {grid.width, grid.height};
}

// From and to display-linear, premultiplied light.
// Dither hides the steps of a gradient. It is the same in every frame, and leaves a colour that 8 bits hold as it is.
Frame to_srgb8(const Image& display, bool dithered = false);
Grid<glm::u16vec4> to_srgb16(const Image& display);
Image to_display(const Frame& frame);

// Lays the frame over white as a browser would, for formats without alpha.
void flatten(Frame& frame);

// `size` with its sides of 0 following the proportions of `shape`; `shape` itself if both are 0.
ivec2 complete_size(ivec2 size, ivec2 shape);

// In linear light.
Frame resized(const Frame& frame, ivec2 size);

// The frame scaled to fit `size`, in linear light, and centred on `padding`.
Frame fit_into(Frame frame, ivec2 size, Rgba8 padding);

}  // namespace hoarfrost::inline output
