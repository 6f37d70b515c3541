#include "assets/geometry.h"

#include <meshoptimizer.h>

#include "core/parallel.h"

namespace hoarfrost::inline assets {
namespace {

template <class Visit>
void for_each_array(Primitive& primitive, const Visit& visit) {
    const auto visit_filled = [&](auto&... arrays) { ((arrays.empty() ? void() : visit(arrays)), ...); };
    Vertices& vertices = primitive.vertices;
    visit_filled(vertices.positions, vertices.normals, vertices.tangents, primitive.uvs[0], primitive.uvs[1],
                 primitive.colors);
    for (auto& set : primitive.influences) visit_filled(set);
    for (MorphTarget& morph : primitive.morphs)
        visit_filled(morph.positions, morph.normals, morph.tangents, morph.uvs[0], morph.uvs[1], morph.colors);
}

}  // namespace

vec3 face_normal(const Primitive& primitive, uvec3 triangle) {
    const auto& positions = primitive.vertices.positions;
    // Unit edges keep the product in range at any scale.
    const vec3 first = unit_or(positions[triangle.y] - positions[triangle.x], vec3(0));
    const vec3 second = unit_or(positions[triangle.z] - positions[triangle.x], vec3(0));
    return unit_or(glm::cross(first, second), vec3(0));
}

void select_vertices(Primitive& primitive, std::span<const uint32_t> sources) {
    for_each_array(primitive, [&]<class Array>(Array& array) {
        Array selected(sources.size());
        for_each_index(sources.size(), element_grain, [&](size_t i) { selected[i] = array[sources[i]]; });
        array = std::move(selected);
    });
}

void weld(Primitive& primitive, std::vector<uint32_t>* tags) {
    constexpr size_t meshopt_stream_limit = 16;
    std::vector<meshopt_Stream> streams;
    for_each_array(primitive,
                   [&](auto& array) { streams.push_back({array.data(), sizeof array[0], sizeof array[0]}); });
    if (tags != nullptr) streams.push_back({tags->data(), sizeof(uint32_t), sizeof(uint32_t)});
    if (!primitive.morphs.empty() || streams.size() > meshopt_stream_limit) return;

    const std::span<uint32_t> corners = corner_indices(primitive);
    std::vector<uint32_t> renumbered(primitive.vertices.positions.size());
    std::vector<uint32_t> sources(meshopt_generateVertexRemapMulti(renumbered.data(), corners.data(), corners.size(),
                                                                   renumbered.size(), streams.data(), streams.size()));
    for (uint32_t& corner : corners) {
        sources[renumbered[corner]] = corner;
        corner = renumbered[corner];
    }
    select_vertices(primitive, sources);
    if (tags == nullptr) return;
    for (uint32_t& source : sources) source = (*tags)[source];
    *tags = std::move(sources);
}

}  // namespace hoarfrost::inline assets
