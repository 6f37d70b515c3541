#pragma once

#include "scene/reading/documents.h"
#include "scene/reading/shader_tokens.h"

namespace hoarfrost::gdshader {

using reading::Diagnostic;
using reading::SourceLocation;
using reading::Token;
using reading::Tokens;

// With includes and macros written out. Throws a Diagnostic.
Tokens preprocess(const reading::Source& source, reading::Documents& documents);

// Whether the expression of an #if holds, once its macros are written out.
bool condition_holds(const Tokens& expression, const SourceLocation& directive);

}  // namespace hoarfrost::gdshader
