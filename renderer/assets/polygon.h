#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math.h"

namespace hoarfrost::inline assets {

// Triangles that cover a face, as numbers of its corners. They keep its winding.
void triangulate(std::span<const vec3> corners, std::vector<uvec3>& triangles);

// Of one of those triangles, as Primitive has them.
inline uint8_t inner_edges(uvec3 triangle, size_t corners) {
    uint8_t bits = 0;
    for (int i = 0; i < 3; ++i) bits |= (triangle[i] + 1) % corners == triangle[(i + 1) % 3] ? 0 : 1 << i;
    return bits;
}

}  // namespace hoarfrost::inline assets
