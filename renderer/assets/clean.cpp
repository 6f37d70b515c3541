#include <algorithm>
#include <span>

#include "assets/checks.h"
#include "assets/geometry.h"
#include "assets/postprocess.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets {
namespace {

template <class Array>
void check_positions(const Array& positions, const char* kind) {
    const auto bad = std::ranges::find_if_not(positions, in_range<vec3>);
    if (bad == positions.end()) return;
    refuse("{} {} is at ({}, {}, {}); coordinates must be finite and below {}", kind, bad - positions.begin(), bad->x,
           bad->y, bad->z, max_coordinate);
}

template <class Array>
void zero_bad_values(Array& array) {
    for (auto& value : array) {
        if (!in_range(value)) value = {};
    }
}

void clean_normals(Primitive& primitive) {
    auto& normals = primitive.vertices.normals;
    for_each_index(normals.size(), element_grain, [&](size_t i) { normals[i] = unit_or(normals[i], vec3(0)); });
    const auto missing = static_cast<size_t>(std::ranges::count(normals, vec3(0)));
    if (missing == normals.size()) {
        normals = VertexArray<vec3>();
        primitive.vertices.tangents = VertexArray<vec4>();
    } else if (missing > 0) {
        std::vector<vec3> sums(normals.size(), vec3(0));
        for (const uvec3 triangle : primitive.triangles) {
            const vec3 normal = face_normal(primitive, triangle);
            for (int corner = 0; corner < 3; ++corner) sums[triangle[corner]] += normal;
        }
        for (size_t i = 0; i < normals.size(); ++i) {
            if (normals[i] == vec3(0)) normals[i] = unit_or(sums[i], {0, 1, 0});
        }
    }
}

// A tangent that cannot make a frame with its normal becomes zero, for generate_tangents to replace.
void clean_tangents(Vertices& vertices) {
    for_each_index(vertices.tangents.size(), element_grain, [&](size_t i) {
        const vec3 direction = unit_or(vec3(vertices.tangents[i]), vec3(0));
        const bool usable = std::abs(glm::dot(direction, vertices.normals[i])) < 0.9999f;
        vertices.tangents[i] = vec4(usable ? direction : vec3(0), vertices.tangents[i].w < 0 ? -1 : 1);
    });
}

void clean_colors(Primitive& primitive) {
    VertexArray<vec4>& colors = primitive.colors;
    for (vec4& color : colors) color = in_range(color) ? glm::clamp(color, 0.0f, 1.0f) : vec4(1);
    if (primitive.morphs.empty() && std::ranges::all_of(colors, [](vec4 color) { return color == vec4(1); }))
        colors = VertexArray<vec4>();
}

// Weights come to sum to 1, and a joint with no weight becomes joint 0, whatever the exporter left there.
void clean_influences(std::vector<std::vector<Influence>>& sets) {
    if (sets.empty()) return;
    for_each_index(sets[0].size(), element_grain, [&](size_t vertex) {
        float total = 0;
        for (auto& set : sets) {
            Influence& influence = set[vertex];
            if (!in_range(influence.weights)) refuse("vertex {} has a skin weight that is not finite", vertex);
            for (int i = 0; i < 4; ++i) {
                if (influence.weights[i] < 1e-20f) influence.weights[i] = influence.joints[i] = 0;
                total += influence.weights[i];
            }
        }
        if (total == 0) total = sets[0][vertex].weights.x = 1;
        for (auto& set : sets) set[vertex].weights /= total;
    });
}

}  // namespace

void clean_primitive(Primitive& primitive) {
    Vertices& vertices = primitive.vertices;
    for (const uint32_t corner : corner_indices(primitive)) item(vertices.positions, corner, "vertex");
    check_positions(vertices.positions, "vertex");
    clean_normals(primitive);
    clean_tangents(vertices);
    for (auto& uvs : primitive.uvs) zero_bad_values(uvs);
    clean_colors(primitive);
    clean_influences(primitive.influences);
    for (MorphTarget& morph : primitive.morphs) {
        check_positions(morph.positions, "morph target vertex");
        if (vertices.normals.empty()) morph.normals = std::vector<vec3>();
        if (vertices.tangents.empty()) morph.tangents = std::vector<vec3>();
        zero_bad_values(morph.normals);
        zero_bad_values(morph.tangents);
        for (auto& uvs : morph.uvs) zero_bad_values(uvs);
        zero_bad_values(morph.colors);
    }
}

}  // namespace hoarfrost::inline assets
