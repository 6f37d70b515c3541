#pragma once

#include "kernel/data/layer_data.h"

namespace hoarfrost {

struct StripesData {
    vec3 color;
    std::array<float, max_block> widths;
};

}  // namespace hoarfrost
