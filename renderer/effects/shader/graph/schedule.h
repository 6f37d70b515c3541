#pragma once

#include <functional>

#include "effects/shader/graph/graph.h"

namespace hoarfrost::gdshader {

// The numbers of a Graph's inputs start with the attributes'. The rest are alike at all points.
inline constexpr uint32_t first_uniform_input = attribute_count * attribute_size;

// A program for only what these outputs need. `differs` says which inputs may differ between a block's frames.
Program schedule(const Graph& graph, const Values& outputs, const std::function<bool(uint32_t input)>& differs);

}  // namespace hoarfrost::gdshader
