#pragma once

#include "core/math.h"
#include "scene/scene.h"

namespace hoarfrost {

// Khronos PBR Neutral: base colours come out as picked, and only highlights are compressed and desaturated.
inline vec3 pbr_neutral(vec3 color) {
    constexpr float fresnel = 0.04f;
    constexpr float knee = 0.8f - fresnel;
    constexpr float desaturation = 0.15f;
    const float darkest = min_component(color);
    color -= darkest < 2 * fresnel ? darkest - darkest * darkest / (4 * fresnel) : fresnel;
    const float peak = max_component(color);
    if (peak < knee) return color;
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return glm::mix(vec3(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
}

// Scene-linear light to display-linear light in 0..1.
inline vec3 view_transform(vec3 linear, View view) {
    linear = glm::max(linear, 0.0f);
    return glm::clamp(view == View::neutral ? pbr_neutral(linear) : linear, 0.0f, 1.0f);
}

}  // namespace hoarfrost
