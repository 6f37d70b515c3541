#pragma once

#include <vector>

#include "kernel/data/light_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// The scene's lights and those of its models, without the ones that are off.
std::vector<LightData> lamps_at(const Scene& scene, const SceneGraph& graph, const ScenePose& scene_pose, double frame);

// The irradiance that a lamp brings to a point that faces it, roughly.
float irradiance_near(const LightData& lamp, vec3 point);

}  // namespace hoarfrost::inline world
