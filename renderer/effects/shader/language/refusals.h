#pragma once

#include "effects/shader/language/declarations.h"

namespace hoarfrost::gdshader {

// What the scene allows us to do in place of what the shader asks.
struct Consent {
    bool standard_lighting = false, depth_test = false;
};

// Throws a Diagnostic for a mode, function or output that has no path-traced meaning, and else drops `light()`.
void refuse_untraceable(Declarations& shader, const Consent& consent);

}  // namespace hoarfrost::gdshader
