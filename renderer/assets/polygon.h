#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace hoarfrost::inline assets {

// Triangles that cover a face, as numbers of its corners. They keep its winding.
void triangulate(std::span<const vec3> corners, std::vector<uvec3>& triangles);

}  // namespace hoarfrost::inline assets
