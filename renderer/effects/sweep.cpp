#include "effects/sweep.h"

#include <algorithm>

namespace hoarfrost {

SweptShape::SweptShape(const RestShape& shape)
    : space_(shape.space()), owner_(shape.owner()), proportions_(glm::clamp(shape.bounds().size(), 0.35f, 1.0f)) {
    constexpr size_t count = 4096;
    probes_ = points_of(shape.scatter(count, 0));
    // A shape without area still needs a pace.
    if (probes_.empty()) probes_.push_back(point_at(vec3(0)));
    spread_points_ = probes_.size();
    for (const vec3 vertex : shape.some_vertices(count)) probes_.push_back(point_at(vertex));
}

Sweep SweptShape::sweep(vec3 direction, std::optional<vec3> origin) const {
    return {space_.center, space_.size,
            direction == vec3(0) ? direction : vec3(glm::normalize(glm::dvec3(direction / proportions_))),
            space_.from_anchor(transform_point(owner_, origin.value_or(vec3(0)))), origin.has_value()};
}

std::vector<FieldPoint> SweptShape::points_of(std::span<const Site> sites) const {
    std::vector<FieldPoint> points(sites.size());
    std::ranges::transform(sites, points.begin(), [&](const Site& site) { return point_at(site.position); });
    return points;
}

Progression::Progression(const std::vector<vec2>& field, size_t spread_points) : by_area_(field.size()) {
    std::ranges::transform(field, by_area_.begin(), [](vec2 point) { return point.x; });
    low_ = std::ranges::min(by_area_);
    high_ = std::ranges::max(by_area_);
    by_area_.resize(spread_points);
    std::ranges::sort(by_area_);
}

float Progression::front_at(float progress, float lead, float trail) const {
    constexpr float never = 1e30f;
    if (progress <= 0) return -never;
    if (progress >= 1) return never;
    const float by_area = by_area_[static_cast<size_t>(progress * (by_area_.size() - 1))] +
                          glm::mix(low_ - by_area_.front(), high_ - by_area_.back(), progress);
    return 0.5f * (by_area + glm::mix(low_, high_, progress)) + glm::mix(-lead, trail, progress);
}

}  // namespace hoarfrost
