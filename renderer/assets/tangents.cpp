// Tangent frames after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). The corners that agree in
// position, normal, UV and handedness share one angle-weighted tangent. Unlike the paper, we do not also ask that
// their triangles be joined by edges.

#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "assets/geometry.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets {
namespace {

enum Handedness : uint8_t { right_handed, left_handed, undecided };

struct FaceTangents {
    std::array<vec3, 3> corners{};  // as long as the corner's angle
    Handedness handedness = undecided;
};

vec3 flattened(vec3 v, vec3 normal) { return unit_or(v - normal * glm::dot(normal, v), vec3(0)); }

FaceTangents face_tangents(const Vertices& vertices, const VertexArray<vec2>& uvs, uvec3 triangle) {
    const auto& positions = vertices.positions;
    const vec2 first = uvs[triangle.y] - uvs[triangle.x];
    const vec2 second = uvs[triangle.z] - uvs[triangle.x];
    const float area = first.x * second.y - first.y * second.x;
    const vec3 along_u = (positions[triangle.y] - positions[triangle.x]) * second.y -
                         (positions[triangle.z] - positions[triangle.x]) * first.y;
    if (area == 0 || !has_direction(along_u)) return {};

    // V runs down the image, so an unmirrored triangle has a negative area.
    FaceTangents face{.handedness = area < 0 ? right_handed : left_handed};
    for (int corner = 0; corner < 3; ++corner) {
        const vec3 normal = vertices.normals[triangle[corner]];
        const vec3 here = positions[triangle[corner]];
        const float cosine = glm::dot(flattened(positions[triangle[(corner + 1) % 3]] - here, normal),
                                      flattened(positions[triangle[(corner + 2) % 3]] - here, normal));
        face.corners[corner] =
            flattened(area < 0 ? -along_u : along_u, normal) * std::acos(std::clamp(cosine, -1.f, 1.f));
    }
    return face;
}

void give_each_face_its_normal(Primitive& primitive) {
    const std::span<uint32_t> corners = corner_indices(primitive);
    select_vertices(primitive, corners);
    std::iota(corners.begin(), corners.end(), 0U);
    primitive.vertices.normals.resize(corners.size());
    for_each_index(corners.size(), element_grain, [&](size_t i) {
        primitive.vertices.normals[i] = unit_or(face_normal(primitive, primitive.triangles[i / 3]), {0, 1, 0}) + 0.0f;
    });
}

// Duplicates the vertices that triangles of both hands use. Returns each vertex's old number.
std::vector<uint32_t> split_mirrored(Primitive& primitive, const std::vector<Handedness>& faces,
                                     std::vector<Handedness>& hands) {
    const size_t count = primitive.vertices.positions.size();
    hands.assign(count, undecided);
    std::vector<uint32_t> sources(count);
    std::iota(sources.begin(), sources.end(), 0U);
    std::vector<uint32_t> twins(count, 0);
    const std::span<uint32_t> corners = corner_indices(primitive);
    for (size_t i = 0; i < corners.size(); ++i) {
        const Handedness hand = faces[i / 3];
        const uint32_t vertex = corners[i];
        if (hands[vertex] == undecided) hands[vertex] = hand;
        if (hand == undecided || hands[vertex] == hand) continue;
        if (twins[vertex] == 0) {
            twins[vertex] = static_cast<uint32_t>(sources.size());
            sources.push_back(vertex);
            hands.push_back(hand);
        }
        corners[i] = twins[vertex];
    }
    if (sources.size() != count) select_vertices(primitive, sources);
    return sources;
}

void generate_from_normals(Primitive& primitive, int uv_set) {
    Vertices& vertices = primitive.vertices;
    const size_t count = vertices.positions.size();
    const std::array<meshopt_Stream, 3> streams{{{vertices.positions.data(), sizeof(vec3), sizeof(vec3)},
                                                 {vertices.normals.data(), sizeof(vec3), sizeof(vec3)},
                                                 {primitive.uvs[uv_set].data(), sizeof(vec2), sizeof(vec2)}}};
    const std::span<uint32_t> corners = corner_indices(primitive);
    std::vector<uint32_t> groups(count);
    std::vector<std::array<vec3, 2>> sums(meshopt_generateVertexRemapMulti(
        groups.data(), corners.data(), corners.size(), count, streams.data(), streams.size()));

    // Faces are worked out in parallel, a block at a time, and summed in order so that every run agrees.
    std::vector<Handedness> faces(primitive.triangles.size());
    std::vector<FaceTangents> block(std::min<size_t>(faces.size(), 65536));
    for (size_t start = 0; start < faces.size(); start += block.size()) {
        const size_t size = std::min(block.size(), faces.size() - start);
        for_each_index(size, element_grain, [&](size_t i) {
            block[i] = face_tangents(vertices, primitive.uvs[uv_set], primitive.triangles[start + i]);
        });
        for (size_t i = 0; i < size; ++i) {
            const Handedness hand = faces[start + i] = block[i].handedness;
            for (int corner = 0; corner < 3 && hand != undecided; ++corner) {
                sums[groups[primitive.triangles[start + i][corner]]][hand] += block[i].corners[corner];
            }
        }
    }

    std::vector<Handedness> hands;
    const std::vector<uint32_t> sources = split_mirrored(primitive, faces, hands);
    vertices.tangents.resize(sources.size(), vec4(0));
    for_each_index(sources.size(), element_grain, [&](size_t i) {
        if (has_direction(vec3(vertices.tangents[i]))) return;
        const bool left = hands[i] == left_handed;
        const vec3 normal = vertices.normals[i];
        const vec3 any = flattened(std::abs(normal.x) < 0.9f ? vec3(1, 0, 0) : vec3(0, 1, 0), normal);
        const uint32_t group = groups[sources[i]];  // none, for a vertex that no triangle uses
        vertices.tangents[i] = vec4(group < sums.size() ? unit_or(sums[group][left ? 1 : 0], any) : any, left ? -1 : 1);
    });
}

}  // namespace

void generate_tangents(Primitive& primitive, int uv_set) {
    const bool flat = primitive.vertices.normals.empty();
    if (flat) give_each_face_its_normal(primitive);
    generate_from_normals(primitive, uv_set);
    if (flat) {
        primitive.vertices.normals = VertexArray<vec3>();
        weld(primitive);
    }
}

}  // namespace hoarfrost::inline assets
