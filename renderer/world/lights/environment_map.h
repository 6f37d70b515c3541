#pragma once

#include "kernel/data/light_data.h"

namespace hoarfrost::inline world {

// The image must outlive the map.
EnvironmentMap make_environment_map(const Image& image);

}  // namespace hoarfrost::inline world
