#pragma once

#include "kernel/data/frame_data.h"
#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE Float sample_tent(Float random) {
    const Float centred = 2.0f * random - 1.0f;
    return copy_sign(1.0f - sqrt(1.0f - abs(centred)), centred);
}

// A deviation of 0.4 pixels, by a fit of the inverse error function. Unlike Box and Muller's polar form, it keeps the
// samples stratified across level and upright edges.
HOARFROST_INLINE Float sample_gaussian(Float random) {
    const Float centred = (2.0f * random - 1.0f) * 0.99f;
    const Float w = log2(1.0f - sqr(centred)) * -std::numbers::ln2_v<float>;
    return centred * polynomial(w, 0.8862f, 0.232f, 0.0112f, -0.002f) * (0.4f * std::numbers::sqrt2_v<float>);
}

// An offset from the pixel's centre, distributed as the filter is, so that every sample has the same weight.
inline Vec2 sample_filter(Filter filter, Vec2 random) {
    if (filter == Filter::box) return {random.x - 0.5f, random.y - 0.5f};
    if (filter == Filter::tent) return {sample_tent(random.x), sample_tent(random.y)};
    return {sample_gaussian(random.x), sample_gaussian(random.y)};
}

struct CameraRay {
    Vec3 origin, direction;
};

// `screen` runs from -1 to 1, right and up.
inline CameraRay camera_ray(const CameraData& camera, Vec2 screen) {
    screen = {screen.x + camera.shift.x, screen.y + camera.shift.y};
    const Vec3 across =
        mul_add(camera.right, screen.x * camera.half_size.x, Vec3(camera.up) * (screen.y * camera.half_size.y));
    if (camera.orthographic) return {Vec3(camera.position) + across, camera.forward};
    return {camera.position, normalize(across + Vec3(camera.forward))};
}

// Starts the ray elsewhere on a thin lens, through the same point in focus.
inline CameraRay defocus(const CameraData& camera, const CameraRay& ray, Vec2 random) {
    const Float radius = camera.lens_radius * sqrt(random.x);
    const Vec3 shift =
        mul_add(camera.right, radius * cos_turns(random.y), Vec3(camera.up) * (radius * sin_turns(random.y)));
    const Vec3 to_focus = ray.direction * (camera.focus_distance / dot(ray.direction, camera.forward));
    return {ray.origin + shift, normalize(to_focus - shift)};
}

inline Float camera_depth(const CameraData& camera, const Vec3& point) {
    return dot(point - Vec3(camera.position), camera.forward);
}

// The inverse of camera_ray.
inline Vec2 project(const CameraData& camera, const Vec3& point) {
    const Vec3 relative = point - Vec3(camera.position);
    const Float scale = camera.orthographic ? 1.0f : 1.0f / max(camera_depth(camera, point), 1e-9f);
    return {dot(relative, camera.right) * scale / camera.half_size.x - camera.shift.x,
            dot(relative, camera.up) * scale / camera.half_size.y - camera.shift.y};
}

}  // namespace hoarfrost::HOARFROST_ISA
