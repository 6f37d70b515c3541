#pragma once

#include <vector>

#include "assets/model.h"

namespace hoarfrost::inline studio {

// A small piece of a model's surface. All stand for the same area.
struct Patch {
    vec3 position, normal;
    float brightness;  // the largest channel of its base colour
    bool single_sided;
};

// Both take the model turned by `turn`, and leave out what is hidden or clear.
Bounds clip_bounds(const Model& model, const Clip* clip, const mat3& turn);
// In the clip's first pose. The model's textures must be decoded.
std::vector<Patch> survey(const Model& model, const Clip* clip);

}  // namespace hoarfrost::inline studio
