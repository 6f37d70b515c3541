#pragma once

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// Sets all of `placed` that follows from the pose, with these vertices as they are before any displacement.
void place_instance(const SceneGraph& graph, const Instance& instance, const ScenePose& scene_pose,
                    const Vertices& vertices, KernelInstance& placed);

}  // namespace hoarfrost::inline world
