#pragma once

#include <functional>

#include "scene/scene.h"

namespace hoarfrost::inline post {

// Scene-linear light to display-linear light in 0..1.
class ViewTransform {
public:
    // Throws InputError for an OpenColorIO config that cannot be used.
    explicit ViewTransform(const ViewSpec& spec);
    ViewTransform() : ViewTransform(ViewSpec()) {}

    vec3 operator()(vec3 light) const { return glm::clamp(curve_(glm::max(light, 0.0f)), 0.0f, 1.0f); }
    // Equal for two that show every colour alike.
    uint64_t hash() const { return hash_; }

private:
    std::function<vec3(vec3)> curve_;
    uint64_t hash_;
};

}  // namespace hoarfrost::inline post
