#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace hoarfrost::inline world {

// Boxes around ever longer runs of a mesh's vertices, to find the one furthest along a direction without reading
// them all. Neighbours in a file are mostly neighbours in space, so nothing is sorted.
class ExtentTree {
public:
    explicit ExtentTree(std::span<const vec3> points);

    // No point's dot product with `direction` is greater.
    float bound(vec3 direction) const { return bound(levels_.back()[0], direction); }
    // The greatest dot product, or `known` if none is greater than that.
    float furthest(vec3 direction, float known) const { return search(levels_.size() - 1, 0, direction, known); }

private:
    static float bound(const Bounds& box, vec3 direction);
    float search(size_t level, size_t index, vec3 direction, float known) const;

    std::span<const vec3> points_;
    std::vector<std::vector<Bounds>> levels_;  // from the runs of points up to one box
};

}  // namespace hoarfrost::inline world
