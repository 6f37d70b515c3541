#pragma once

#include <map>
#include <optional>
#include <set>

#include "effects/shader/language/preprocessor.h"

namespace hoarfrost::gdshader {

// A uniform or a varying.
struct Variable {
    Token name, type;
    Tokens array;  // its size, with the brackets
    Tokens initial;
    std::map<std::string, Tokens> hints;  // with their arguments
    bool is_global = false, is_flat = false;

    bool has(const std::string& hint) const { return hints.contains(hint); }
    bool is_sampler() const { return type.text.contains("sampler"); }
    bool is_color() const;
};

struct Function {
    Token name;
    Tokens tokens;  // all of it
};

// What a shader has at its top level. Expressions stay tokens, for glslang to read.
struct Declarations {
    SourceLocation start;
    Tokens modes, stencil_modes;
    Tokens constants;  // and structs
    std::vector<Variable> uniforms, varyings;
    std::vector<Function> functions;
    std::set<std::string> names, callables;  // that it declares; the second are its functions and structs
    bool is_godot_3 = false;

    const Token* mode(std::string_view name) const;
    const Function* function(std::string_view name) const;
    // Where the word first stands in that function or, with none named, in any.
    const Token* use_of(std::string_view word, std::string_view function_name = {}) const;
};

// Throws a Diagnostic.
Declarations read_declarations(const Tokens& tokens, const reading::Source& source);

}  // namespace hoarfrost::gdshader
