#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/math.h"

namespace hoarfrost::inline assets {

// Leaves 16 readable bytes after the last element, because Embree and the kernel load whole registers.
template <class T>
struct PaddedAllocator {
    using value_type = T;
    PaddedAllocator() = default;
    template <class U>
    explicit PaddedAllocator(const PaddedAllocator<U>& /*other*/) {}
    T* allocate(size_t count) { return static_cast<T*>(::operator new(count * sizeof(T) + 16)); }
    size_t max_size() const { return (PTRDIFF_MAX - 16) / sizeof(T); }
    void deallocate(T* memory, size_t /*count*/) { ::operator delete(memory); }
    bool operator==(const PaddedAllocator&) const = default;
};

template <class T>
using VertexArray = std::vector<T, PaddedAllocator<T>>;

// What skins and morphs move. Arrays are empty or as long as `positions`.
struct Vertices {
    VertexArray<vec3> positions;
    VertexArray<vec3> normals;   // empty is flat shading
    VertexArray<vec4> tangents;  // as in glTF: cross(normal, xyz) * w points up the image
    // Once deformed, and only where morph targets move the primitive's own.
    std::array<VertexArray<vec2>, 2> morphed_uvs;
    VertexArray<vec4> morphed_colors;
};

// Offsets; each array may be empty.
struct MorphTarget {
    std::vector<vec3> positions, normals, tangents;
    std::array<std::vector<vec2>, 2> uvs;
    std::vector<vec4> colors;
};

struct Influence {
    std::array<uint16_t, 4> joints;
    vec4 weights;
};

// Closed surfaces that face inwards. An engine draws only their far side, and lights what they hold.
// Walls are separate sheets that make such a surface together.
enum class Shell { none, outline, inside_out, wall };

// Counter-clockwise triangles of one material. Every index is in range and every value is finite.
struct Primitive {
    VertexArray<uvec3> triangles;
    // Empty, or for each triangle: bit n is set if the edge from corner n lies within one of the file's polygons.
    std::vector<uint8_t> inner_edges;
    Vertices vertices;
    std::array<VertexArray<vec2>, 2> uvs;
    VertexArray<vec4> colors;                        // linear
    std::vector<std::vector<Influence>> influences;  // sets of four for each vertex
    std::vector<MorphTarget> morphs;
    int material = 0;
    std::vector<int> variant_materials;  // empty, or one for each of the model's variants
    Shell shell = Shell::none;
};

struct Mesh {
    std::vector<Primitive> primitives;
};

}  // namespace hoarfrost::inline assets
