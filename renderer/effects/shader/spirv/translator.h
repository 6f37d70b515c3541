#pragma once

#include "effects/shader/graph/sampling.h"
#include "effects/shader/spirv/module.h"

namespace hoarfrost::gdshader {

// By their names in the GLSL.
using Variables = std::map<std::string, Values>;

// Adds one stage to the graph. Variables that are not given start as 0. Returns all as the stage leaves them.
// Throws a Diagnostic.
Variables translate(const Module& module, Stage stage, const Variables& given, Graph& graph, const Sampling& sampling);

}  // namespace hoarfrost::gdshader
