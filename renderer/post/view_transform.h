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
    // A brightness at which it still keeps a colour's hue and saturation. Faint glow is shown as a share of that.
    float glow_level() const { return glow_level_; }
    // Equal for two that show every colour alike.
    uint64_t hash() const { return hash_; }

private:
    std::function<vec3(vec3)> curve_;
    float glow_level_ = 0.2f;
    uint64_t hash_;
};

}  // namespace hoarfrost::inline post
