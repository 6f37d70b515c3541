#include "world/geometry/surface_samples.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"

namespace hoarfrost::inline world {

CoveredShape::CoveredShape(const SceneGraph& graph, const ScenePose& grown, int owner,
                           const std::vector<int>& instances, bool base_shows)
    : base_shows_(base_shows) {
    // The owner's own transform is left out, since it may pass through zero.
    const mat4 from_world = glm::inverse(grown.to_world[owner]);
    for (const int index : instances) {
        const Instance& instance = graph.instances()[index];
        const mat4 to_model = graph.to_model(instance, grown, true);
        const bool own = instance.object == owner || !std::isfinite(glm::determinant(from_world));
        instances_.push_back({&instance, to_model,
                              own ? to_model : from_world * grown.to_world[instance.object] * to_model,
                              glm::max(grown.sizes[instance.object], 1e-20f)});
    }
}

size_t CoveredShape::triangles() const {
    size_t count = 0;
    for (const Placed& placed : instances_) count += placed.instance->primitive->triangles.size();
    return count;
}

uint64_t CoveredShape::placement() const {
    Hash hash(base_shows_);
    for (const Placed& placed : instances_) hash.add(placed.to_model, placed.to_owner, placed.shape_size);
    return hash.value();
}

uint64_t CoveredShape::identity() const {
    Hash hash(placement());
    for (const Placed& placed : instances_) hash.add(reinterpret_cast<uintptr_t>(&placed.instance->rest()));
    return hash.value();
}

CoveredShape::Samples CoveredShape::sample(size_t by_area) const {
    Samples samples{.by_area = by_area};
    std::vector<double> areas;
    std::vector<size_t> instance_ends;
    std::vector<Samples::Point> extremes;
    for (int index = 0; index < std::ssize(instances_); ++index) {
        const auto& [instance, to_model, to_owner, shape_size] = instances_[index];
        Bounds in_model, in_mesh, in_owner;
        std::array<Samples::Point, 6> furthest;
        furthest.fill({index, 0, vec2(0)});
        for (uint32_t triangle = 0; triangle < instance->primitive->triangles.size(); ++triangle) {
            std::array<vec3, 3> corners;
            for (int corner = 0; corner < 3; ++corner) {
                const uint32_t vertex = instance->primitive->triangles[triangle][corner];
                in_mesh.extend(instance->primitive->vertices.positions[vertex]);
                in_model.extend(transform_point(to_model, instance->rest().positions[vertex]));
                corners[corner] = transform_point(to_owner, instance->rest().positions[vertex]);
                const Samples::Point here{index, triangle, {corner == 1, corner == 2}};
                for (int axis = 0; axis < 3; ++axis) {
                    if (corners[corner][axis] < in_owner.low[axis]) furthest[axis] = here;
                    if (corners[corner][axis] > in_owner.high[axis]) furthest[3 + axis] = here;
                }
                in_owner.extend(corners[corner]);
            }
            const glm::dvec3 normal =
                glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]));
            // By the area that a camera to the side and a little above would see.
            const double level_share = normal.y > 0 ? 0.5 : base_shows_ ? 1 : 0.02;
            const double seen = glm::length(glm::dvec2(normal.x, normal.z)) + level_share * std::abs(normal.y);
            areas.push_back((areas.empty() ? 0 : areas.back()) + seen);
        }
        samples.model_bounds.push_back({in_model.low / shape_size, in_model.high / shape_size});
        samples.mesh_bounds.push_back(in_mesh);
        instance_ends.push_back(areas.size());
        extremes.append_range(furthest);
    }

    samples.points.reserve(by_area + extremes.size());
    for (size_t i = 0; i < by_area; ++i) {
        const double area = areas.back() * (static_cast<double>(i) + 0.5) / static_cast<double>(by_area);
        const size_t triangle = std::ranges::lower_bound(areas, area) - areas.begin();
        const size_t instance = std::ranges::upper_bound(instance_ends, triangle) - instance_ends.begin();
        // Roberts's R2 sequence.
        const vec2 square = glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * static_cast<double>(i));
        samples.points.push_back({static_cast<int>(instance),
                                  static_cast<uint32_t>(triangle - (instance == 0 ? 0 : instance_ends[instance - 1])),
                                  fold_into_triangle(square)});
    }
    samples.points.append_range(extremes);
    return samples;
}

}  // namespace hoarfrost::inline world
