#pragma once

#include <vector>

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// Cuts emissive meshes and layers' glowing fronts into cells that can be sampled as lights, and sets data.emitters and
// each instance's cells, which live in `grids`. A glowing spot that the cells miss is still found by BSDF rays, so the
// estimates here shape only the noise. Returns the total of radiance times area.
float find_emitters(const SceneGraph& graph, FrameData& data, float light_level, std::vector<CellGrid>& grids);

}  // namespace hoarfrost::inline world
