#pragma once

#include <optional>
#include <span>
#include <vector>

#include "effects/sweep_data.h"
#include "world/shading/layer_context.h"

namespace hoarfrost {

// What a front needs to know of the shape that it crosses.
class SweptShape {
public:
    explicit SweptShape(const RestShape& shape);

    // The direction is in the anchor space, as if the shape's bounds were a cube, so that a diagonal front runs from
    // corner to corner. An origin, in the space of the object that has the layer, replaces it.
    Sweep sweep(vec3 direction, std::optional<vec3> origin) const;
    std::vector<FieldPoint> points_of(std::span<const Site> sites) const;
    // The first `spread_points` are spread by area, and the rest find its extremes.
    const std::vector<FieldPoint>& probes() const { return probes_; }
    size_t spread_points() const { return spread_points_; }

private:
    FieldPoint point_at(vec3 position) const { return {.pattern = vec4(space_.to_anchor(position), 0)}; }

    UnitSpace space_;
    mat4 owner_;
    vec3 proportions_;
    std::vector<FieldPoint> probes_;
    size_t spread_points_;
};

// The pace of a front: halfway between an even speed, which would swallow a flat top in a frame, and an even area,
// which would stall on a hidden base.
class Progression {
public:
    // `field` has in x the front that reaches each point. The first `spread_points` are spread by area.
    Progression(const std::vector<vec2>& field, size_t spread_points);

    // It starts `lead` before the first point and ends `trail` after the last.
    float front_at(float progress, float lead, float trail) const;

private:
    std::vector<float> by_area_;  // sorted
    float low_ = 0, high_ = 0;
};

}  // namespace hoarfrost
