#include "effects/shader/language/glsl.h"

#include <algorithm>

#include <fmt/format.h>

#include "built_ins.glsl.h"
#include "stages.glsl.h"

namespace hoarfrost::gdshader {
namespace {

const std::set<std::string_view> keywords{"true",
                                          "false",
                                          "void",
                                          "bool",
                                          "bvec2",
                                          "bvec3",
                                          "bvec4",
                                          "int",
                                          "ivec2",
                                          "ivec3",
                                          "ivec4",
                                          "uint",
                                          "uvec2",
                                          "uvec3",
                                          "uvec4",
                                          "float",
                                          "vec2",
                                          "vec3",
                                          "vec4",
                                          "mat2",
                                          "mat3",
                                          "mat4",
                                          "sampler2D",
                                          "isampler2D",
                                          "usampler2D",
                                          "sampler2DArray",
                                          "isampler2DArray",
                                          "usampler2DArray",
                                          "sampler3D",
                                          "isampler3D",
                                          "usampler3D",
                                          "samplerCube",
                                          "samplerCubeArray",
                                          "lowp",
                                          "mediump",
                                          "highp",
                                          "const",
                                          "struct",
                                          "if",
                                          "else",
                                          "for",
                                          "while",
                                          "do",
                                          "switch",
                                          "case",
                                          "default",
                                          "break",
                                          "continue",
                                          "return",
                                          "in",
                                          "out",
                                          "inout"};

const std::set<std::string>& built_in_names() {
    static const std::set<std::string> names = [] {
        std::set<std::string> found;
        for (const Token& token : reading::shader_tokens({.text = built_ins_glsl})) {
            if (token.kind == Token::Kind::word && token.text[0] <= 'Z' && token.text != "Engine")
                found.insert(token.text);
        }
        return found;
    }();
    return names;
}

bool is_swizzle(const std::string& name) {
    const auto has_only = [&](const char* letters) { return name.find_first_not_of(letters) == std::string::npos; };
    return name.size() <= 4 && (has_only("xyzw") || has_only("rgba") || has_only("stpq"));
}

// Godot takes 1f for a float, and 010 for ten.
std::string glsl_number(std::string text) {
    if (text.find_first_of("xX") != std::string::npos) return text;
    while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
    if (text.ends_with('f') && text.find_first_of(".eE") == std::string::npos) text.back() = '.';
    return text;
}

class GlslWriter {
public:
    explicit GlslWriter(const Declarations& shader) : shader_(shader), glsl_{.start = shader.start} {}

    Glsl write() {
        add("#version 450\n#extension GL_EXT_control_flow_attributes : require");
        add(built_ins_glsl);
        add_flags();
        add_tokens(shader_.constants);
        add_variables();
        for (const Function& function : shader_.functions) add_tokens(function.tokens);
        add_defaults();
        add_passing("load_varyings", "{0} = {1};");
        add_passing("store_varyings", "{1} = {0};");
        for (const std::string name : {"vertex", "fragment"}) {
            const Function* function = shader_.function(name);
            add(fmt::format("void run_{}() {{ {} }}", name, function != nullptr ? glsl_name(name) + "();" : ""),
                function != nullptr ? &function->name : nullptr);
        }
        add(stages_glsl);
        glsl_.names.assign(shader_.names.begin(), shader_.names.end());
        glsl_.names.append_range(built_in_names());
        return std::move(glsl_);
    }

private:
    void add(std::string_view text, const Token* origin = nullptr) {
        if (origin != nullptr) glsl_.tokens[line_] = *origin;
        glsl_.text.append(text).append("\n");
        line_ += 1 + static_cast<int>(std::ranges::count(text, '\n'));
    }

    void add_flags() {
        const auto flag = [&](const char* name, bool value) { add(fmt::format("const bool {} = {};", name, value)); };
        for (const char* mode : {"unshaded", "blend_add", "blend_premul_alpha", "specular_disabled",
                                 "world_vertex_coords", "skip_vertex_transform"})
            flag(mode, shader_.mode(mode) != nullptr);
        const auto sets = [&](const char* name) { return shader_.use_of(name, "fragment") != nullptr; };
        flag("has_scissor", sets("ALPHA_SCISSOR_THRESHOLD") || sets("ALPHA_SCISSOR"));
        flag("has_normal_map", sets("NORMAL_MAP") || sets("NORMALMAP"));
        flag("godot_3", shader_.is_godot_3);
    }

    std::string word_for(const std::string& word, bool is_called) const {
        // A loop's line goes with it into SPIR-V, for the message if it never ends.
        if (word == "for" || word == "while" || word == "do")
            return fmt::format("[[dependency_length({})]] {}", line_, word);
        if (word == "discard") return "discarded = true";
        if (keywords.contains(word)) return word;
        const bool is_own = is_called ? shader_.callables.contains(word)
                                      : shader_.names.contains(word) || !built_in_names().contains(word);
        return is_own ? glsl_name(word) : word;
    }

    void add_tokens(const Tokens& tokens) {
        std::vector<int> open_dos;  // the depths of braces at which they stand
        int depth = 0;
        for (size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            depth += token == "{" ? 1 : token == "}" ? -1 : 0;
            if (token == "do") open_dos.push_back(depth);
            if (token == "while" && !open_dos.empty() && open_dos.back() == depth) {
                open_dos.pop_back();
                add(token.text, &token);
            } else if (token.kind == Token::Kind::word) {
                add(word_for(token.text, i + 1 < tokens.size() && tokens[i + 1] == "("), &token);
            } else if (token.kind == Token::Kind::number) {
                add(glsl_number(token.text), &token);
            } else if (token.kind == Token::Kind::symbol &&
                       std::string_view("()[]{}<>=!&|^+-*/%~?:;,.").contains(token.text[0])) {
                add(token.text, &token);
            } else {
                throw Diagnostic{token.place, "this has no meaning in a shader"};
            }
        }
    }

    void declare(const Variable& variable, const std::string& name, std::string_view end = ";") {
        add_tokens({variable.type});
        add(name, &variable.name);
        add_tokens(variable.array);
        add(end, &variable.name);
    }

    void add_variables() {
        add("layout(binding = 1) buffer Shader { int never_empty;");
        for (const Variable& uniform : shader_.uniforms) {
            if (!uniform.is_sampler()) declare(uniform, glsl_name(uniform.name.text));
        }
        for (const Variable& varying : shader_.varyings) declare(varying, passed_name(varying));
        add("};");
        for (const Variable& varying : shader_.varyings) declare(varying, glsl_name(varying.name.text));
        for (const Variable& uniform : shader_.uniforms) {
            if (!uniform.is_sampler()) continue;
            add("layout(binding = 2) uniform");
            declare(uniform, glsl_name(uniform.name.text));
        }
    }

    void add_defaults() {
        add("void set_defaults() { never_empty = 0;");
        for (const Variable& uniform : shader_.uniforms) {
            if (uniform.initial.empty()) continue;
            add("{");
            declare(uniform, "initial", "=");
            add_tokens(uniform.initial);
            add(glsl_name(uniform.name.text) + " = initial; }", &uniform.name);
        }
        add("}");
    }

    void add_passing(const char* function, std::string_view assignment) {
        add(fmt::format("void {}() {{", function));
        for (const Variable& varying : shader_.varyings)
            add(fmt::format(fmt::runtime(assignment), glsl_name(varying.name.text), passed_name(varying)),
                &varying.name);
        add("}");
    }

    const Declarations& shader_;
    Glsl glsl_;
    int line_ = 1;
};

}  // namespace

std::string glsl_name(const std::string& name) { return is_swizzle(name) ? name : std::string(name_prefix) + name; }

SourceLocation Glsl::place_of(int line) const {
    const auto after = tokens.upper_bound(line);
    return after == tokens.begin() ? start : std::prev(after)->second.place;
}

Glsl to_glsl(const Declarations& shader) { return GlslWriter(shader).write(); }

}  // namespace hoarfrost::gdshader
