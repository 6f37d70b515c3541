#pragma once

#include <span>

#include "assets/mesh.h"

namespace hoarfrost::inline assets {

// `v` at length 1, or `otherwise` if it has no direction.
inline vec3 unit_or(vec3 v, vec3 otherwise) {
    const float square = glm::dot(v, v);
    return square > 1e-36f && square < infinity ? v * (1 / std::sqrt(square)) : otherwise;
}

inline bool has_direction(vec3 v) { return unit_or(v, vec3(0)) != vec3(0); }

// Zero for a degenerate triangle.
vec3 face_normal(const Primitive& primitive, uvec3 triangle);

inline std::span<uint32_t> corner_indices(Primitive& primitive) {
    return {reinterpret_cast<uint32_t*>(primitive.triangles.data()), 3 * primitive.triangles.size()};
}

// Makes vertex i a copy of the old vertex sources[i], in every array. Triangles are the caller's to renumber.
void select_vertices(Primitive& primitive, std::span<const uint32_t> sources);

// Joins the vertices that are equal in every array, and drops unused ones. Leaves a primitive with morphs alone.
// `tags` is one more array.
void weld(Primitive& primitive, std::vector<uint32_t>* tags = nullptr);

// Fills in the tangents that are absent or have no direction, as MikkTSpace does. The UV set must be present.
void generate_tangents(Primitive& primitive, int uv_set);

}  // namespace hoarfrost::inline assets
