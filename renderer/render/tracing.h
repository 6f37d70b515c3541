#pragma once

#include <functional>
#include <vector>

#include "kernel/kernel.h"
#include "world/world.h"

namespace hoarfrost::inline render {

// The times that an open shutter is traced at. None if it is shut.
std::vector<double> shutter_times(const CameraSpec& camera, const Sampling& sampling, int frame);

// Where a block's tiles go.
struct TraceTarget {
    const std::vector<Film*>& films;  // for each frame; null for one that nobody asked for
    const std::atomic<bool>& stop;
    std::function<void(float)> on_tile;  // gets the tile's share of the block
};

void trace_tiles(const Kernel& kernel, const FrameData& data, Sampling sampling, const TraceTarget& target);

// `shutter` is the shutter_times of the block's frame.
void trace_block(const Kernel& kernel, World& world, const FrameList& block, const std::vector<double>& shutter,
                 const Sampling& sampling, const TraceTarget& target);

}  // namespace hoarfrost::inline render
