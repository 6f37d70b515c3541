#pragma once

#include <span>

#include "studio/exhibit.h"

namespace hoarfrost::inline studio {

// Scenes without outputs, whose paths are absolute.

// Shows the model in one loop.
SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets, const std::string& name);

// Shows each for a loop of its own, one after another.
SceneData reel_scene(const TurntableRequest& request, std::span<const Exhibit> exhibits);

}  // namespace hoarfrost::inline studio
