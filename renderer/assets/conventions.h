#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "assets/model.h"

// What game assets take for granted, because a rasteriser draws them.
namespace hoarfrost::inline assets {

struct PlacedMesh {
    Mesh* mesh;
    mat4 to_model;
    std::vector<mat4> copies;  // where else it stands
};

// Each mesh that shows, where it first stands at rest. None for a model too large to be a game's.
std::vector<PlacedMesh> placed_meshes(Model& model);

// Sets Primitive::shell, splitting primitives where only a part is one. An outline's material becomes single-sided
// where the file's format cannot say so.
void mark_shells(Model& model);

// Where faces lie in one another, lifts the one that should show by a hair.
void lift_decals(Model& model);

// Vertices that triangles join.
class Islands {
public:
    explicit Islands(size_t vertices) : parents_(vertices) { std::iota(parents_.begin(), parents_.end(), 0); }

    uint32_t root_of(uint32_t vertex) {
        while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
        return vertex;
    }

    void join(uvec3 triangle) {
        const uint32_t root = root_of(triangle.x);
        parents_[root_of(triangle.y)] = root;
        parents_[root_of(triangle.z)] = root;
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace hoarfrost::inline assets
