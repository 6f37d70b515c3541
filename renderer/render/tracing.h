#pragma once

#include <functional>
#include <vector>

#include "kernel/kernel.h"

namespace hoarfrost::inline render {

// Where a block's tiles go.
struct TraceTarget {
    const std::vector<Film*>& films;  // for each frame; null for one that nobody asked for
    const std::atomic<bool>& stop;
    std::function<void(float)> on_tile;  // gets the tile's share of the block, on any thread

    // Tells the films how they are being traced.
    void describe(const FrameData& data) const;
};

std::vector<ivec2> tile_corners(const Sampling& sampling);

void trace_tiles(const Kernel& kernel, const FrameData& data, Sampling sampling, const TraceTarget& target);

}  // namespace hoarfrost::inline render
