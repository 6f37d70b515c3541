#pragma once

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// Bounds the instances that cuts make holes in, in every frame of the block. `bounds` holds each instance's, before its
// transform.
CutZone find_cut_zone(const FrameData& data, const std::vector<Bounds>& bounds);

}  // namespace hoarfrost::inline world
