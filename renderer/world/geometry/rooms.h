#pragma once

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// For FrameData::lit_through, once the instances and the camera are placed.
std::vector<Bounds> rooms_seen_from_outside(const SceneGraph& graph, const FrameData& data);

}  // namespace hoarfrost::inline world
