#include "studio/staging.h"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>

namespace hoarfrost::inline studio {

namespace {

// Of the patches, by a measure of each.
float quantile(const std::vector<Patch>& patches, float share, const auto& measure) {
    std::vector<float> values(patches.size());
    std::ranges::transform(patches, values.begin(), measure);
    const auto rank = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
    std::ranges::nth_element(values, rank);
    return *rank;
}

Bounds bounds_of(const std::vector<Patch>& patches, const mat3& turn, float below = infinity) {
    Bounds bounds;
    for (const Patch& patch : patches) {
        if (patch.position.y <= below) bounds.extend(turn * patch.position);
    }
    return bounds;
}

// Rows from the direction in which the patches spread most to that in which they spread least, by power iteration.
mat3 principal_axes(const std::vector<Patch>& patches, const Bounds& bounds) {
    const auto unit = [&](const Patch& patch) {
        return (patch.position - bounds.center()) / max_component(bounds.size());
    };
    vec3 mean(0);
    for (const Patch& patch : patches) mean += unit(patch) / static_cast<float>(patches.size());
    mat3 spread(1e-4f);
    for (const Patch& patch : patches) spread += glm::outerProduct(unit(patch) - mean, unit(patch) - mean);
    const auto strongest = [&](vec3 axis, vec3 across) {
        for (int step = 0; step < 64; ++step) {
            axis = spread * axis;
            axis = glm::normalize(axis - across * glm::dot(axis, across));
        }
        return axis;
    };
    // From these starts the upper end stays up, and the front stays in front.
    const vec3 first = strongest({0.3f, 1, 0.1f}, vec3(0)), second = strongest({-1, 0.31f, 0.13f}, first);
    return glm::transpose(mat3(first, second, glm::cross(first, second)));
}

// A sword lies along the picture's diagonal, flat side on. A lamp post or a fence has a base, and stays on it.
void tilt_if_slender(const std::vector<Patch>& patches, float aspect, Staging& staging) {
    const Bounds bounds = bounds_of(patches, mat3(1));
    const mat3 axes = principal_axes(patches, bounds);
    const vec3 extent = bounds_of(patches, axes).size();
    const vec3 base = bounds_of(patches, mat3(1), bounds.low.y + 0.02f * bounds.size().y).size();
    const bool is_low = bounds.size().y < 0.1f * extent.x;
    const bool stands = !is_low && base.x >= 0.45f * bounds.size().x && base.z >= 0.45f * bounds.size().z;
    if (stands || !(extent.x > 3.2f * extent.y)) return;
    staging = {.turn = mat3(glm::rotate(mat4(1), std::atan(1 / aspect), vec3(0, 0, 1))) * axes,
               .floats = true,
               .angle = -15,
               .elevation = 8,
               .has_back = false};
}

// The area that shows from one side, if nothing hid anything.
float area_seen(const std::vector<Patch>& patches, float angle, float elevation) {
    const vec3 view = direction_of(glm::radians(-angle), glm::radians(elevation));
    float area = 0;
    for (const Patch& patch : patches) {
        const float facing = glm::dot(patch.normal, view);
        area += patch.single_sided ? std::max(facing, 0.0f) : 0.5f * std::abs(facing);
    }
    return area;
}

void choose_view(const std::vector<Patch>& patches, Staging& staging) {
    const vec3 size = glm::max(bounds_of(patches, mat3(1)).size(), 1e-20f);
    staging.elevation =
        std::round(glm::mix(52.0f, 18.0f, glm::smoothstep(0.1f, 0.45f, size.y / std::min(size.x, size.z))));
    // An animal or a car shows its flank.
    staging.angle = -std::round(glm::mix(25.0f, 62.0f, glm::smoothstep(1.1f, 3.0f, size.z / size.x)));
    const auto seen = [&](float angle) { return area_seen(patches, angle, staging.elevation); };
    float best = 0;
    for (const float angle : {-90.0f, 90.0f, 180.0f}) best = seen(angle) > seen(best) ? angle : best;
    staging.has_back = seen(best + 180) > 0.3f * seen(best);
    if (!staging.has_back) staging.angle = best - 25;
}

}  // namespace

Staging stage(const std::vector<Patch>& patches, float aspect, bool upright) {
    Staging staging;
    if (patches.empty()) return staging;
    if (!upright) tilt_if_slender(patches, aspect, staging);
    if (!upright && !staging.floats) choose_view(patches, staging);
    // The middle of its bulk, so that a weapon or a tail does not pull it off the axis.
    for (const int axis : {0, 1}) {
        const auto along = [&](const Patch& patch) { return (staging.turn * patch.position)[2 * axis]; };
        staging.pivot[axis] = 0.5f * (quantile(patches, 0.15f, along) + quantile(patches, 0.85f, along));
    }
    const float brightness = quantile(patches, 0.6f, [](const Patch& patch) { return patch.brightness; });
    staging.light = glm::mix(1.8f, 1.0f, glm::smoothstep(0.02f, 0.12f, brightness)) *
                    glm::mix(1.0f, 0.62f, glm::smoothstep(0.45f, 0.85f, brightness));
    staging.is_dark = brightness < 0.035f;
    return staging;
}

}  // namespace hoarfrost::inline studio
