#pragma once

#include <optional>
#include <string>

#include "assets/library.h"
#include "scene/writing.h"

namespace hoarfrost::inline studio {

enum class Motion { turn, sway, still };

struct TurntableRequest {
    Path model;
    std::optional<std::string> frost;     // a preset's name or file; empty for the default
    std::optional<std::string> dissolve;  // likewise
    ivec2 size{630, 500};
    int frames = 75;
    float fps = 25;
    // These five are chosen for the model and its effects unless given.
    std::optional<std::string> light;       // a studio or an HDRI file
    std::optional<std::string> background;  // a colour, "TOP:BOTTOM" colours, environment or transparent
    std::optional<Motion> motion;
    std::optional<float> angle, elevation;
    std::string quality = "standard";  // draft, standard or final
    std::optional<std::string> clip;   // played a whole number of times in the loop; empty for the first
    std::optional<float> units;
    std::optional<std::string> up_axis;

    bool shadow = true;
};

// A scene, without outputs, that shows the model in one loop. Its paths are absolute.
SceneData turntable_scene(const TurntableRequest& request, AssetLibrary& assets);

}  // namespace hoarfrost::inline studio
