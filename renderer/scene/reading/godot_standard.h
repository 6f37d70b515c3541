#pragma once

#include <functional>

#include "scene/reading/node.h"

namespace hoarfrost::inline scene::reading {

// Adds what a StandardMaterial3D, an ORMMaterial3D or Godot 3's SpatialMaterial says to `material`.
// `converted` turns one of its colours or textures into ours.
void read_standard_material(const Node& pass, const std::function<Node(const Node&)>& converted, Node& material);

}  // namespace hoarfrost::inline scene::reading
