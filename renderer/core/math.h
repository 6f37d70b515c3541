#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace hoarfrost::inline core {

using glm::ivec2;
using glm::mat3;
using glm::mat4;
using glm::uvec3;
using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline vec3 transform_point(const mat4& matrix, vec3 point) { return {matrix * vec4(point, 1)}; }
inline float max_component(vec3 v) { return glm::max(v.x, glm::max(v.y, v.z)); }
inline float min_component(vec3 v) { return glm::min(v.x, glm::min(v.y, v.z)); }

// The azimuth runs from +Z towards +X. Both are in radians.
inline vec3 direction_of(float azimuth, float elevation) {
    return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)};
}

// From a point of the unit square to barycentric coordinates that are as evenly spread.
inline vec2 fold_into_triangle(vec2 square) { return square.x + square.y > 1 ? 1.0f - square : square; }

// One coordinate of a cubic Bezier curve, from its four control points.
inline double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

struct Bounds {
    vec3 low{infinity};
    vec3 high{-infinity};

    bool empty() const { return low.x > high.x; }
    vec3 size() const { return high - low; }
    vec3 center() const { return 0.5f * (low + high); }
    void extend(vec3 point) { extend(Bounds{point, point}); }
    void extend(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

}  // namespace hoarfrost::inline core
