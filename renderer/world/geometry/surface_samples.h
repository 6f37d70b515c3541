#pragma once

#include <vector>

#include "world/scene_graph.h"

namespace hoarfrost::inline world {

// The instances under a layer, at rest and full-grown, in the space of the object that the layer was put on.
class CoveredShape {
public:
    // `base_shows`: a cut that comes down from above uncovers the underside.
    CoveredShape(const SceneGraph& graph, const ScenePose& grown, int owner, const std::vector<int>& instances,
                 bool base_shows);

    size_t triangles() const;
    // Of where the instances stand. It is the same in every process.
    uint64_t placement() const;
    // Equal for shapes that give the same samples.
    uint64_t identity() const;

    // Points of a shape, and the measures of it that `progress` is fitted to.
    struct Samples {
        struct Point {
            int instance;  // among those covered
            uint32_t triangle;
            vec2 barycentric;
        };
        std::vector<Point> points;  // `by_area` of them evenly spread, then some at the extremes
        size_t by_area = 0;
        std::vector<Bounds> model_bounds;  // of each instance in its model's space, without a shape's size
        std::vector<Bounds> mesh_bounds;
    };
    Samples sample(size_t by_area) const;

private:
    struct Placed {
        const Instance* instance;
        mat4 to_model, to_owner;
        vec3 shape_size;
    };

    std::vector<Placed> instances_;
    bool base_shows_;
};

}  // namespace hoarfrost::inline world
