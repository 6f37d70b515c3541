#pragma once

#include <vector>

#include "kernel/data/frame_data.h"
#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// Sorts out the triangles that are far from every front, so that rays need not stop to look at them. It does for a cut
// of any shape what the cut zone does for a level one. The instances' `remains` live in `storage`.
void find_remains(const SceneGraph& graph, FrameData& data, std::vector<std::vector<Remains>>& storage);

}  // namespace hoarfrost::inline world
