#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/frames.h"
#include "core/math.h"
#include "core/path.h"

namespace hoarfrost::inline studio {

enum class Motion { turn, sway, still };

// A uniform that goes to and fro in the loop.
struct AnimatedUniform {
    std::string name;
    std::optional<vec2> range;  // or else the one that the shader hints at
};

// How models are to be shown, on a turntable or in a catalogue.
struct TurntableRequest {
    Path model;
    std::optional<std::string> frost;     // a preset's name or file; empty for the default
    std::optional<std::string> dissolve;  // likewise
    std::optional<std::string> material;  // likewise, in place of the model's
    std::vector<std::string> layers;
    std::vector<AnimatedUniform> animated;
    ivec2 size{630, 500};
    int frames = 75;
    float fps = 25;
    // These five are chosen for the model and its effects unless given.
    std::optional<std::string> light;       // a studio or an HDRI file
    std::optional<std::string> background;  // a colour, "TOP:BOTTOM" colours, an image, environment or transparent
    std::optional<Motion> motion;
    std::optional<float> angle, elevation;
    std::string quality = "standard";  // draft, standard or final
    std::optional<std::string> clip;   // played a whole number of times in the loop; empty for the first
    std::optional<float> units;
    std::optional<std::string> up_axis;
    bool shadow = true;

    std::optional<int> most_frames;  // if set, the loop may take its length from the clip, up to this
    std::vector<std::string> hide;   // patterns of nodes
    bool in_pack = false;            // so a pattern or a clip need not suit every model
    std::optional<std::string> look;
    std::optional<std::string> title;
    std::optional<Path> logo;
    std::optional<vec2> enclose;  // the camera's, for models that share a scale

    bool has_built_in_effect() const { return frost || dissolve; }
    // That comes and goes.
    bool has_effect() const { return has_built_in_effect() || !animated.empty(); }
};

}  // namespace hoarfrost::inline studio
