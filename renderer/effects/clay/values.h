#pragma once

#include "core/math.h"

namespace hoarfrost {

struct ClayData {
    vec3 color, line_color;
    float opacity, line_opacity, roughness;
    float half_line;  // in pixels
};

}  // namespace hoarfrost
