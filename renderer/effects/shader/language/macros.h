#pragma once

#include <map>
#include <optional>
#include <span>

#include "effects/shader/language/preprocessor.h"

namespace hoarfrost::gdshader {

// What #define has named so far. Throws Diagnostics.
class Macros {
public:
    // `line` starts with the name.
    void define(std::span<const Token> line);
    void undefine(const std::string& name) { macros_.erase(name); }
    bool has(const std::string& name) const { return macros_.contains(name); }

    Tokens expand(Tokens input, size_t depth = 0);

private:
    struct Macro {
        std::optional<std::vector<std::string>> parameters;
        Tokens body;
        bool is_expanding = false;
    };

    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, size_t depth);
    void count(size_t tokens, const Token& at);

    std::map<std::string, Macro> macros_;
    size_t work_ = 0;
};

}  // namespace hoarfrost::gdshader
