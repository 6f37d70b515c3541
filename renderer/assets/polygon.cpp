#include "assets/polygon.h"

#include <algorithm>

#include "assets/checks.h"

namespace hoarfrost::inline assets {
namespace {

using glm::dvec3;

class EarClipper {
public:
    explicit EarClipper(std::span<const vec3> corners) : corners_(corners) {
        // A repeated corner would hide the turn that it stands at.
        for (uint32_t i = 0; i < corners.size(); ++i) {
            if (corners[i] != corners[(i + 1) % corners.size()]) left_.push_back(i);
        }
        for (uint32_t i = 2; i < corners.size(); ++i) normal_ += glm::cross(from(0, i - 1), from(0, i));
        for (size_t place = 0; place < left_.size(); ++place) {
            if (turn(ear_at(place)) < 0) reflex_.push_back(left_[place]);
        }
        if (!reflex_.empty() && corners.size() > max_concave_corners) {
            refuse("a concave face has {} corners; the limit is {}", corners.size(), max_concave_corners);
        }
    }

    // What is left once it is convex, or crosses itself so that it has no ear, becomes a fan.
    void clip(std::vector<uvec3>& triangles) {
        for (size_t place = 0, tried = 0; !reflex_.empty() && left_.size() > 3 && tried < left_.size();) {
            const uvec3 ear = ear_at(place %= left_.size());
            if (!is_ear(ear)) {
                ++place, ++tried;
                continue;
            }
            triangles.push_back(ear);
            left_.erase(left_.begin() + static_cast<ptrdiff_t>(place));
            for (const size_t neighbour : {place + left_.size() - 1, place}) {
                const uvec3 bend = ear_at(neighbour % left_.size());
                if (turn(bend) > 0) std::erase(reflex_, bend.y);
            }
            tried = 0;
        }
        for (size_t i = 2; i < left_.size(); ++i) triangles.emplace_back(left_[0], left_[i - 1], left_[i]);
    }

private:
    dvec3 from(uint32_t start, uint32_t end) const { return dvec3(corners_[end]) - dvec3(corners_[start]); }
    double turn(uvec3 path) const { return glm::dot(glm::cross(from(path.x, path.y), from(path.x, path.z)), normal_); }

    uvec3 ear_at(size_t place) const {
        return {left_[(place + left_.size() - 1) % left_.size()], left_[place], left_[(place + 1) % left_.size()]};
    }

    // A face with a hole visits the ends of its bridge twice, so corners are compared by position.
    bool is_ear(uvec3 ear) const {
        return turn(ear) > 0 && std::ranges::none_of(reflex_, [&](uint32_t other) {
                   const vec3 at = corners_[other];
                   return turn({ear.x, ear.y, other}) >= 0 && turn({ear.y, ear.z, other}) >= 0 &&
                          turn({ear.z, ear.x, other}) >= 0 && at != corners_[ear.x] && at != corners_[ear.y] &&
                          at != corners_[ear.z];
               });
    }

    std::span<const vec3> corners_;
    std::vector<uint32_t> left_, reflex_;
    dvec3 normal_{0};
};

}  // namespace

void triangulate(std::span<const vec3> corners, std::vector<uvec3>& triangles) {
    triangles.clear();
    if (corners.size() == 3) triangles.emplace_back(0, 1, 2);
    if (corners.size() > 3) EarClipper(corners).clip(triangles);
}

}  // namespace hoarfrost::inline assets
