#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/reading/report.h"

namespace hoarfrost::inline scene::reading {

// A piece of a Godot shader's text.
struct Token {
    enum class Kind { word, number, quoted, symbol };

    Kind kind = Kind::symbol;
    std::string text;
    SourceLocation place;
    bool starts_line = false;
    bool follows_blank = false;

    bool operator==(std::string_view other) const { return kind != Kind::quoted && text == other; }
};

using Tokens = std::vector<Token>;

// Without comments. Throws a Diagnostic.
Tokens shader_tokens(const Source& source);

// The same for two texts that differ only in their comments and layout.
uint64_t hash_of_tokens(const Tokens& tokens);

}  // namespace hoarfrost::inline scene::reading
