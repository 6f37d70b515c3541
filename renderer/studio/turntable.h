#pragma once

#include <optional>
#include <string>

#include "assets/library.h"
#include "scene/writing.h"

namespace hoarfrost::inline studio {

struct TurntableRequest {
    Path model;
    std::optional<std::string> frost;     // a preset's name or file; empty for the default
    std::optional<std::string> dissolve;  // likewise
    ivec2 size{630, 500};
    int frames = 75;
    float fps = 25;
    std::string light = "soft";          // soft, dramatic, cold, or an HDRI file
    std::string background = "#20232b";  // a colour, "TOP:BOTTOM" colours, environment or transparent
    std::string quality = "standard";    // draft, standard or final
    std::optional<std::string> clip;     // played a whole number of times in the loop; empty for the first
    std::optional<float> units;
    std::optional<std::string> up_axis;
    float elevation = 18;
    bool shadow = true;
};

// A scene, without outputs, in which the model makes one turn. Its paths are absolute.
SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets);

}  // namespace hoarfrost::inline studio
