#pragma once

#include "effects/shader/language/glsl.h"

namespace hoarfrost::gdshader {

// One function, in static single assignment form but for arrays that are indexed by a variable. Throws a Diagnostic.
std::vector<uint32_t> to_spirv(const Glsl& glsl);

}  // namespace hoarfrost::gdshader
