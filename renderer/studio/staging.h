#pragma once

#include <vector>

#include "studio/survey.h"

namespace hoarfrost::inline studio {

// How a model is best shown. Angles are in degrees.
struct Staging {
    mat3 turn{1};         // of the model on the turntable
    bool floats = false;  // that turn has taken it off its base
    vec2 pivot{0};        // the X and Z that it spins about, once turned
    float angle = -25;    // on the poster: a little to one side shows its depth
    float elevation = 18;
    bool has_back = true;  // worth turning to
    float light = 1;       // a factor on the studio's
    bool is_dark = false;  // so much that a dark page would hide it
};

// `aspect` is the picture's width over its height. An `upright` model keeps the usual view.
Staging stage(const std::vector<Patch>& patches, float aspect, bool upright);

}  // namespace hoarfrost::inline studio
