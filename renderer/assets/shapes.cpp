#include "assets/shapes.h"

#include <functional>

#include "assets/geometry.h"

namespace hoarfrost::inline assets {
namespace {

constexpr int segments = 128;

struct SurfacePoint {
    vec3 position, normal, tangent;
    vec2 uv;
};

// Seen from outside, a sheet's first parameter runs right and its second runs down, both from 0 to 1.
void add_sheet(Primitive& primitive, uint32_t columns, uint32_t rows, const std::function<SurfacePoint(vec2)>& at) {
    Vertices& vertices = primitive.vertices;
    const auto first = static_cast<uint32_t>(vertices.positions.size());
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const SurfacePoint point = at(vec2(column, row) / vec2(columns, rows));
            vertices.positions.push_back(point.position);
            vertices.normals.push_back(point.normal);
            vertices.tangents.emplace_back(point.tangent, 1);
            primitive.uvs[0].push_back(point.uv);
        }
    }
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            const uint32_t top = first + row * (columns + 1) + column;
            const uint32_t bottom = top + columns + 1;
            for (const uvec3 triangle : {uvec3(top, bottom, bottom + 1), uvec3(top, bottom + 1, top + 1)}) {
                if (face_normal(primitive, triangle) != vec3(0)) primitive.triangles.push_back(triangle);
            }
        }
    }
}

// Cosine and sine, exact at quarter turns so that seams and poles close.
vec2 circle(float turns) {
    const vec2 point(std::cos(2 * pi * turns), std::sin(2 * pi * turns));
    return glm::fract(4 * turns) == 0 ? glm::round(point) : point;
}

// The seam is at the back, and the middle of the image faces +Z.
vec3 outward(float u) { return {-circle(u).y, 0, -circle(u).x}; }
vec3 around(float u) { return glm::cross(vec3(0, 1, 0), outward(u)); }

void add_square(Primitive& primitive, vec3 normal, vec3 right, float distance) {
    const vec3 down = glm::cross(right, normal);
    add_sheet(primitive, 1, 1, [&](vec2 uv) {
        return SurfacePoint{normal * distance + right * (uv.x - 0.5f) + down * (uv.y - 0.5f), normal, right, uv};
    });
}

void add_box(Primitive& primitive) {
    for (const float u : {0.0f, 0.25f, 0.5f, 0.75f}) add_square(primitive, outward(u), around(u), 0.5f);
    for (const float y : {1.0f, -1.0f}) add_square(primitive, {0, y, 0}, {1, 0, 0}, 0.5f);
}

void add_sphere(Primitive& primitive) {
    add_sheet(primitive, segments, segments / 2, [](vec2 uv) {
        const vec2 polar = circle(uv.y / 2);
        const vec3 normal = outward(uv.x) * polar.y + vec3(0, polar.x, 0);
        return SurfacePoint{0.5f * normal, normal, around(uv.x), uv};
    });
}

void add_cylinder(Primitive& primitive) {
    add_sheet(primitive, segments, 1, [](vec2 uv) {
        return SurfacePoint{0.5f * outward(uv.x) + vec3(0, 0.5f - uv.y, 0), outward(uv.x), around(uv.x), uv};
    });
    for (const float y : {1.0f, -1.0f}) {
        add_sheet(primitive, segments, 1, [y](vec2 polar) {
            const vec3 position = 0.5f * (outward(polar.x) * (y > 0 ? polar.y : 1 - polar.y) + vec3(0, y, 0));
            return SurfacePoint{position, {0, y, 0}, {1, 0, 0}, vec2(position.x, y * position.z) + 0.5f};
        });
    }
}

void add_torus(Primitive& primitive) {
    constexpr float tube_radius = 0.15f;
    add_sheet(primitive, segments, segments / 2, [](vec2 uv) {
        const vec2 tube = circle(uv.y);
        const vec3 normal = -outward(uv.x) * tube.x + vec3(0, tube.y, 0);
        return SurfacePoint{outward(uv.x) * (0.5f - tube_radius) + normal * tube_radius, normal, around(uv.x), uv};
    });
}

}  // namespace

Model make_shape(Shape shape) {
    Model model{.nodes = {{.name = "shape", .mesh = 0}}, .materials = {{.name = "default"}}};
    Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
    if (shape == Shape::plane) add_square(primitive, {0, 1, 0}, {1, 0, 0}, 0);
    if (shape == Shape::box) add_box(primitive);
    if (shape == Shape::sphere) add_sphere(primitive);
    if (shape == Shape::cylinder) add_cylinder(primitive);
    if (shape == Shape::torus) add_torus(primitive);
    return model;
}

}  // namespace hoarfrost::inline assets
