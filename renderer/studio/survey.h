#pragma once

#include <memory>
#include <vector>

#include "assets/model.h"

namespace hoarfrost::inline studio {

// A small piece of a model's surface. All stand for the same area.
struct Patch {
    vec3 position, normal;
    float brightness;  // the largest channel of its base colour
    bool single_sided;
};

// A model as it is shown. What is clear does not count.
struct Shown {
    std::shared_ptr<const Model> model;
    const Clip* clip = nullptr;
    std::vector<bool> nodes;
};

// Over all of its clip, once turned.
Bounds clip_bounds(const Shown& shown, const mat3& turn);
// In its clip's first pose. Its textures must be decoded.
std::vector<Patch> survey(const Shown& shown);

}  // namespace hoarfrost::inline studio
