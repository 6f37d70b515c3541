#include "world/geometry/extent_tree.h"

#include <algorithm>

namespace hoarfrost::inline world {
namespace {

constexpr size_t branching = 16;

template <class Item>
std::vector<Bounds> boxes_around(std::span<const Item> items) {
    std::vector<Bounds> boxes((items.size() + branching - 1) / branching);
    for (size_t i = 0; i < items.size(); ++i) boxes[i / branching].extend(items[i]);
    return boxes;
}

template <class Item>
std::span<const Item> run_at(std::span<const Item> items, size_t index) {
    return items.subspan(index * branching, std::min(branching, items.size() - index * branching));
}

}  // namespace

ExtentTree::ExtentTree(std::span<const vec3> points) : points_(points), levels_{boxes_around(points)} {
    while (levels_.back().size() > 1) levels_.push_back(boxes_around<Bounds>(levels_.back()));
}

float ExtentTree::bound(const Bounds& box, vec3 direction) {
    return glm::dot(direction, glm::mix(box.low, box.high, glm::greaterThan(direction, vec3(0))));
}

float ExtentTree::search(size_t level, size_t index, vec3 direction, float known) const {
    if (bound(levels_[level][index], direction) <= known) return known;
    if (level == 0) {
        for (const vec3 point : run_at(points_, index)) known = std::max(known, glm::dot(direction, point));
        return known;
    }
    // The most promising box goes first, so that it rules most of the others out.
    const std::span<const Bounds> boxes = run_at<Bounds>(levels_[level - 1], index);
    const size_t best =
        std::ranges::max_element(boxes, {}, [&](const Bounds& box) { return bound(box, direction); }) - boxes.begin();
    for (size_t i = 0; i < boxes.size(); ++i) {
        known = search(level - 1, index * branching + (best + i) % boxes.size(), direction, known);
    }
    return known;
}

}  // namespace hoarfrost::inline world
