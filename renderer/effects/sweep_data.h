#pragma once

#include "core/math.h"

namespace hoarfrost {

// How a front travels over a shape, in the unit space where that is centred and its longest side is 1.
struct Sweep {
    vec3 center{0};  // of that space, in the anchor space
    float size = 1;
    vec3 direction{0};  // zero for a front that arrives everywhere at once
    vec3 origin{0};
    bool radial = false;  // from the origin
};

}  // namespace hoarfrost
