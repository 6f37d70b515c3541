#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

namespace hoarfrost {

// Calls visit(x, y) for every pixel of a grid, in parallel.
template <class Pixels, class Visit>
void for_each_pixel(const Pixels& grid, const Visit& visit) {
    tbb::parallel_for(tbb::blocked_range<int>(0, grid.height, 16), [&](const tbb::blocked_range<int>& rows) {
        for (int y = rows.begin(); y < rows.end(); ++y) {
            for (int x = 0; x < grid.width; ++x) visit(x, y);
        }
    });
}

}  // namespace hoarfrost
