#pragma once

#include "effects/shader/language/declarations.h"

namespace hoarfrost::gdshader {

// Godot also takes {a, b} for an array in an assignment, and as an argument of a struct's constructor, where GLSL needs
// T[](a, b).
void name_array_types(Declarations& shader);

}  // namespace hoarfrost::gdshader
