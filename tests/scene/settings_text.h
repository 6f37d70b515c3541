#pragma once

#include <string>

#include "scene/scene.h"

namespace hoarfrost::testing {

// Every setting but `frames` and `output`, a line each, so that a failed comparison shows where two scenes differ.
std::string settings_text(const Scene& scene);

}  // namespace hoarfrost::testing
