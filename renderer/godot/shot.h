#pragma once

#include "godot/recording.h"
#include "scene/scene.h"

namespace hoarfrost::inline godot {

// What a view makes of a linear colour.
using Show = std::function<vec3(const ViewSpec&, vec3)>;

// These add to what the recording has left out and noted.

// All but the scene's frames and outputs. It need be right only from that frame on.
SceneData scene_from(Recording& recording, int first_frame, const Show& show);
// For the recording of a material alone. Null if nothing of it can be drawn.
SceneData preset_from(Recording& recording);

}  // namespace hoarfrost::inline godot
