#pragma once

#include "effects/shader/language/declarations.h"

namespace hoarfrost::gdshader {

// The values of `io.stage`, which choose what `main` in stages.glsl does.
enum class Stage : uint32_t { defaults, vertex, pixel, fragment };

// A shader with the engine's part around it. Each of its own tokens has a line to itself, so that a line tells a place.
struct Glsl {
    std::string text;
    std::map<int, Token> tokens;  // by line, from 1
    SourceLocation start;
    std::vector<std::string> names;  // that a shader may have meant

    SourceLocation place_of(int line) const;
};

// Throws a Diagnostic.
Glsl to_glsl(const Declarations& shader);

// GLSL reserves words that Godot does not, so most of a shader's names get a prefix.
inline constexpr std::string_view name_prefix = "gd_";
std::string glsl_name(const std::string& name);
// Of the member through which a varying passes between stages.
inline std::string passed_name(const Variable& varying) { return "passed_" + varying.name.text; }

}  // namespace hoarfrost::gdshader
