#pragma once

// What turntables and catalogues have in common.

#include "scene/writing.h"
#include "studio/request.h"

namespace hoarfrost::inline studio {

// All but the objects and the camera. `light` and `is_dark` are a Staging's.
SceneData set_for(const TurntableRequest& request, float light, bool is_dark);

// The studio's intensity, for a Staging's.
float studio_intensity(const TurntableRequest& request, float light);

// The `material` and `layers` that were asked for, over a loop, as keys of the group that holds a model.
SceneData effects_of(const TurntableRequest& request, Motion motion, int frames);

SceneData floor_object(float size, float model_size);

// Speaks of the object with that name.
SceneData title_overlay(const std::string& text, const std::string& object);

}  // namespace hoarfrost::inline studio
