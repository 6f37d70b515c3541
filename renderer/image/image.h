#pragma once

#include <cstddef>
#include <vector>

#include "core/math.h"
#include "platform/memory.h"

namespace hoarfrost::inline image {

// Pixels in rows, top row first.
template <class Pixel>
struct Grid {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    Grid() = default;
    Grid(int columns, int rows, Pixel fill = Pixel(0)) : width(columns), height(rows) {
        const size_t count = static_cast<size_t>(columns) * rows;
        pixels.reserve(count);
        prefer_huge_pages(pixels.data(), count * sizeof(Pixel));
        pixels.assign(count, fill);
    }

    bool empty() const { return pixels.empty(); }
    Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

using Image = Grid<vec4>;

}  // namespace hoarfrost::inline image
