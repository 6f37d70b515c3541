#pragma once

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost {

// The lowest and highest world heights that a dissolve's border can reach in a frame, whatever its noise.
vec2 border_heights(const DissolveData& layer, const DissolveFrame& frame);

// Bounds the dissolving instances in every frame of the block. `bounds` holds each instance's, before its transform.
CutZone find_cut_zone(const FrameData& data, const std::vector<Bounds>& bounds);

}  // namespace hoarfrost
