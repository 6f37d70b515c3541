#include "effects/shader/language/declarations.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "effects/shader/language/array_values.h"
#include "scene/limits.h"
#include "scene/names.h"

namespace hoarfrost::gdshader {
namespace {

const std::vector<std::string> known_hints{
    "source_color", "color_conversion_disabled", "hint_range", "hint_enum", "instance_index", "hint_normal",
    "hint_default_white", "hint_default_black", "hint_default_transparent", "hint_anisotropy", "hint_roughness_r",
    "hint_roughness_g", "hint_roughness_b", "hint_roughness_a", "hint_roughness_normal", "hint_roughness_gray",
    "hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture", "filter_nearest", "filter_linear",
    "filter_nearest_mipmap", "filter_linear_mipmap", "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic", "repeat_enable", "repeat_disable",
    // Godot 3's
    "hint_color", "hint_albedo", "hint_black_albedo", "hint_black", "hint_white", "hint_aniso", "hint_transparent"};

class DeclarationReader {
public:
    DeclarationReader(const Tokens& tokens, const reading::Source& source) : tokens_(tokens), end_{.place = {&source}} {
        if (!tokens.empty()) end_.place = tokens.back().place;
        result_.start = tokens.empty() ? end_.place : tokens[0].place;
    }

    Declarations read() {
        if (!take("shader_type")) throw Diagnostic{result_.start, "a shader starts with 'shader_type spatial;'"};
        if (const Token& type = word(); type != "spatial") {
            throw Diagnostic{type.place,
                             fmt::format("this is a '{}' shader, and only spatial ones draw on a model", type.text)};
        }
        expect(";");
        while (next_ < tokens_.size()) read_item();
        return std::move(result_);
    }

private:
    const Token& peek() const { return next_ < tokens_.size() ? tokens_[next_] : end_; }

    bool take(std::string_view text) {
        const bool found = peek() == text;
        next_ += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view text) {
        if (!take(text)) throw Diagnostic{tokens_[next_ - 1].place, fmt::format("expected '{}' after this", text)};
    }

    const Token& word() {
        if (peek().kind != Token::Kind::word) throw Diagnostic{peek().place, "expected a name"};
        return tokens_[next_++];
    }

    // Up to and with the first of these symbols that lies in no brackets.
    Tokens through(std::string_view ends) {
        const size_t start = next_;
        std::vector<const Token*> open;
        while (next_ < tokens_.size()) {
            const Token& token = tokens_[next_++];
            const char symbol = token.kind == Token::Kind::symbol && token.text.size() == 1 ? token.text[0] : 'a';
            if (std::string_view("([{").contains(symbol)) open.push_back(&token);
            if (open.size() > max_nesting)
                throw Diagnostic{token.place, fmt::format("brackets nest deeper than the limit of {}", max_nesting)};
            if (const size_t kind = std::string_view(")]}").find(symbol); kind != std::string::npos) {
                if (open.empty()) throw Diagnostic{token.place, "this closes no bracket"};
                if (open.back()->text[0] != "([{"[kind]) break;
                open.pop_back();
            }
            if (open.empty() && ends.contains(symbol)) return {&tokens_[start], &token + 1};
        }
        if (!open.empty()) throw Diagnostic{open.back()->place, "this bracket is never closed"};
        throw Diagnostic{end_.place, fmt::format("expected '{}' after this", ends[0])};
    }

    void read_item() {
        if (take(";")) return;
        if (peek() == "render_mode" || peek() == "stencil_mode") return read_modes();
        if (take("group_uniforms")) return void(through(";"));
        const bool is_global = take("global");
        if (is_global || take("instance") || peek() == "uniform") {
            expect("uniform");
            result_.uniforms.push_back(read_variable());
            result_.uniforms.back().is_global = is_global;
        } else if (take("varying")) {
            result_.varyings.push_back(read_variable());
        } else if (peek() == "const" || peek() == "struct") {
            read_constant();
        } else {
            read_function();
        }
    }

    void read_modes() {
        Tokens& modes = word() == "render_mode" ? result_.modes : result_.stencil_modes;
        do {
            modes.push_back(peek().kind == Token::Kind::number ? tokens_[next_++] : word());
        } while (take(","));
        expect(";");
    }

    void read_constant() {
        const Tokens tokens = through(";");
        if (tokens[0] == "struct") result_.callables.insert(*result_.names.insert(tokens[1].text).first);
        for (size_t i = 1; i < tokens.size(); ++i) {
            if (tokens[i] == "=") result_.names.insert(tokens[i - 1].text);
        }
        result_.constants.append_range(tokens);
    }

    void read_function() {
        Tokens tokens = through("};");
        const auto bracket = std::ranges::find_if(tokens, [](const Token& token) { return token == "("; });
        if (tokens.back() != "}" || bracket == tokens.end() || bracket == tokens.begin()) {
            throw Diagnostic{tokens[0].place, "expected a function, a struct, a const, a uniform or a varying"};
        }
        const Token name = *(bracket - 1);
        result_.callables.insert(*result_.names.insert(name.text).first);
        result_.functions.push_back({name, std::move(tokens)});
    }

    Variable read_variable() {
        Variable variable{.is_flat = take("flat")};
        while (take("smooth") || take("lowp") || take("mediump") || take("highp")) continue;
        variable.type = word();
        if (peek() == "[") variable.array = through("]");
        variable.name = word();
        if (peek() == "[") variable.array = through("]");
        for (bool more = take(":"); more; more = take(",")) {
            const Token& hint = word();
            if (!std::ranges::contains(known_hints, hint.text)) {
                throw Diagnostic{hint.place, fmt::format("there is no hint '{}'", hint.text),
                                 suggestion(hint.text, known_hints)};
            }
            variable.hints[hint.text] = peek() == "(" ? through(")") : Tokens();
        }
        if (take("=")) {
            variable.initial = through(";");
        } else {
            expect(";");
        }
        if (!result_.names.insert(variable.name.text).second)
            throw Diagnostic{variable.name.place, fmt::format("'{}' is declared twice", variable.name.text)};
        return variable;
    }

    const Tokens& tokens_;
    Token end_;
    size_t next_ = 0;
    Declarations result_;
};

// Every call is inlined, so a short text can stand for a great deal.
void check_inlined_size(const Declarations& shader) {
    std::map<std::string, size_t> sizes;
    for (const Function& function : shader.functions) {
        size_t size = function.tokens.size();
        for (size_t i = 0; i + 1 < function.tokens.size(); ++i) {
            const Token& token = function.tokens[i];
            const auto callee = function.tokens[i + 1] == "(" && token.text != function.name.text
                                    ? sizes.find(token.text)
                                    : sizes.end();
            if (callee == sizes.end() || (size += callee->second) <= max_shader_tokens) continue;
            throw Diagnostic{
                token.place,
                fmt::format("with its calls written out, the shader passes the limit of {} tokens", max_shader_tokens)};
        }
        sizes[function.name.text] = std::max(size, sizes[function.name.text]);
    }
}

bool shows_godot_3(const Declarations& shader) {
    const auto is_used = [&](const char* word) {
        return !shader.names.contains(word) && shader.use_of(word) != nullptr;
    };
    return extension_of(shader.start.source->name) == ".shader" ||
           std::ranges::any_of(
               shader.uniforms,
               [](const Variable& uniform) { return uniform.has("hint_color") || uniform.has("hint_albedo"); }) ||
           std::ranges::any_of(
               std::array{"WORLD_MATRIX", "CAMERA_MATRIX", "INV_CAMERA_MATRIX", "NORMALMAP", "ALPHA_SCISSOR"}, is_used);
}

// Godot 3 has these two built in.
void declare_screen_textures(Declarations& shader) {
    for (const auto& [name, hint] :
         {std::pair("SCREEN_TEXTURE", "hint_screen_texture"), {"DEPTH_TEXTURE", "hint_depth_texture"}}) {
        const Token* use = shader.use_of(name);
        if (use == nullptr || !shader.names.insert(name).second) continue;
        shader.uniforms.push_back(
            {.name = *use, .type = {Token::Kind::word, "sampler2D", use->place}, .hints = {{hint, {}}}});
    }
}

}  // namespace

bool Variable::is_color() const {
    return (has("source_color") || has("hint_color") || has("hint_albedo") || has("hint_black_albedo")) &&
           !has("color_conversion_disabled");
}

const Token* Declarations::mode(std::string_view name) const {
    const auto found = std::ranges::find(modes, name, &Token::text);
    return found == modes.end() ? nullptr : &*found;
}

const Function* Declarations::function(std::string_view name) const {
    const auto found = std::ranges::find_if(functions, [&](const Function& each) { return each.name == name; });
    return found == functions.end() ? nullptr : &*found;
}

const Token* Declarations::use_of(std::string_view word, std::string_view function_name) const {
    for (const Function& each : functions) {
        if (!function_name.empty() && each.name != function_name) continue;
        if (const auto found = std::ranges::find(each.tokens, word, &Token::text); found != each.tokens.end())
            return &*found;
    }
    return nullptr;
}

Declarations read_declarations(const Tokens& tokens, const reading::Source& source) {
    Declarations shader = DeclarationReader(tokens, source).read();
    check_inlined_size(shader);
    shader.is_godot_3 = shows_godot_3(shader);
    declare_screen_textures(shader);
    name_array_types(shader);
    return shader;
}

}  // namespace hoarfrost::gdshader
