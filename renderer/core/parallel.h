#pragma once

#include <cstddef>

#include <tbb/parallel_for.h>

namespace hoarfrost::inline core {

// Calls body(0) to body(count - 1), giving a thread `grain` of them or more at a time.
template <class Body>
void for_each_index(size_t count, size_t grain, const Body& body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain), [&](const tbb::blocked_range<size_t>& range) {
        for (size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

inline constexpr size_t element_grain = 4096;
inline constexpr size_t row_grain = 16;

// Calls visit(x, y) for every pixel of a grid.
template <class Pixels, class Visit>
void for_each_pixel(const Pixels& grid, const Visit& visit) {
    for_each_index(grid.height, row_grain, [&](size_t y) {
        for (int x = 0; x < grid.width; ++x) visit(x, static_cast<int>(y));
    });
}

}  // namespace hoarfrost::inline core
