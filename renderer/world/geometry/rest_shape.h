#pragma once

#include <tbb/collaborative_call_once.h>
#include <vector>

#include "kernel/data/frame_data.h"
#include "world/geometry/bvh.h"

namespace hoarfrost::inline world {

// A point of a surface that something stands on, and follows.
struct Site {
    int instance = 0;
    uint32_t triangle = 0;
    vec2 barycentric{0};
    vec3 position{0}, normal{0};  // in its shape's unit space
    mat3 to_triangle{1};          // from that space to the triangle's axes

    vec3 weights() const { return {1 - barycentric.x - barycentric.y, barycentric}; }
    // From the unit space, with the site at its origin, to the world as the instances stand.
    mat4 to_world(const std::vector<KernelInstance>& instances) const;
};

// All of a scene in the anchor space, for rays. Its BVH is built when the first is cast.
class RestScene {
public:
    RestScene(const Bvhs& bvhs, const SceneGraph& graph, const FrameData& data)
        : bvhs_(bvhs), graph_(graph), data_(data) {}

    // Infinite if nothing is within reach, and negative for the back of a face.
    float distance(vec3 origin, vec3 direction, float reach) const;
    // Outlines and shadow catchers are not.
    bool is_solid(int instance) const;
    const SceneGraph& graph() const { return graph_; }
    const FrameData& data() const { return data_; }

private:
    const Bvhs& bvhs_;
    const SceneGraph& graph_;
    const FrameData& data_;
    mutable tbb::collaborative_once_flag built_;
    mutable EmbreeScene scene_;
};

// The anchor space, moved and scaled so that a shape is centred and its longest side is 1.
struct UnitSpace {
    vec3 center{0};
    float size = 1;

    vec3 from_anchor(vec3 point) const { return (point - center) / size; }
    vec3 to_anchor(vec3 point) const { return point * size + center; }
};

// The instances under a layer, in their unit space. It needs no UVs and no shared vertices.
class RestShape {
public:
    // `owner` is the anchor space's transform of the object that the layer was put on.
    RestShape(const RestScene& scene, const std::vector<int>& instances, const mat4& owner);

    const UnitSpace& space() const { return space_; }
    const mat4& owner() const { return owner_; }
    const Bounds& bounds() const { return bounds_; }
    float area() const { return areas_.empty() ? 0 : static_cast<float>(areas_.back()); }
    // Evenly by area, on either side of a sheet. Those that fall where a surface is clear are left out.
    std::vector<Site> scatter(size_t count, uint64_t seed) const;
    // Of its area, the share that `scatter` keeps.
    float solid_share() const { return static_cast<float>(scatter(1024, 0).size()) / 1024; }
    // Up to about this many, so that thin parts are not missed.
    std::vector<vec3> some_vertices(size_t count) const;
    // As RestScene's, in the unit space.
    float distance(vec3 origin, vec3 direction, float reach) const {
        return scene_.distance(space_.to_anchor(origin), direction, reach * space_.size) / space_.size;
    }

private:
    std::array<vec3, 3> corners(int instance, uint32_t triangle) const;
    // Its place in `instances_`, and the triangle there, of one among all.
    std::pair<int, uint32_t> locate(size_t triangle) const;

    const RestScene& scene_;
    mat4 owner_;
    UnitSpace space_;
    Bounds bounds_;
    std::vector<int> instances_;
    std::vector<size_t> ends_;   // of each instance's triangles
    std::vector<double> areas_;  // summed over the triangles so far
};

}  // namespace hoarfrost::inline world
