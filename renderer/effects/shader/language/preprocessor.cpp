#include "effects/shader/language/preprocessor.h"

#include <algorithm>

#include <fmt/format.h>

#include "effects/shader/language/macros.h"
#include "scene/limits.h"
#include "scene/reading/values.h"

namespace hoarfrost::gdshader {
namespace {

using Line = std::span<const Token>;

class Preprocessor {
public:
    explicit Preprocessor(reading::Documents& documents) : documents_(documents) {}

    Tokens run(const reading::Source& source) {
        for (const auto& [name, value] : {std::pair("RENDERER_COMPATIBILITY", "0"),
                                          {"RENDERER_MOBILE", "1"},
                                          {"RENDERER_FORWARD_PLUS", "2"},
                                          {"CURRENT_RENDERER", "2"}}) {
            macros_.define(Tokens{{Token::Kind::word, name, {&source}}, {Token::Kind::number, value, {&source}}});
        }
        read(source, 0);
        return std::move(output_);
    }

private:
    struct Branch {
        SourceLocation opened;
        bool is_on, is_settled;
    };
    using Branches = std::vector<Branch>;

    static bool is_on(const Branches& branches) { return branches.empty() || branches.back().is_on; }

    void read(const reading::Source& source, size_t depth) {
        const Tokens tokens = reading::shader_tokens(source);
        Branches branches;
        const auto is_directive = [](const Token& token) { return token.starts_line && token == "#"; };
        for (auto start = tokens.begin(), end = start; start != tokens.end(); start = end) {
            if (is_directive(*start)) {
                end = std::find_if(start + 1, tokens.end(), [](const Token& token) { return token.starts_line; });
                const Line line(start + 1, end);
                if (!line.empty() && !branch(line, branches) && is_on(branches)) obey(line, depth);
                continue;
            }
            end = std::find_if(start, tokens.end(), is_directive);
            if (is_on(branches)) std::ranges::move(macros_.expand({start, end}), std::back_inserter(output_));
            if (output_.size() <= max_shader_tokens) continue;
            throw Diagnostic{start->place, fmt::format("with its macros and includes written out, the shader passes "
                                                       "the limit of {} tokens",
                                                       max_shader_tokens)};
        }
        if (!branches.empty()) throw Diagnostic{branches.back().opened, "this has no #endif"};
    }

    static const std::string& name_in(Line line) {
        if (line.size() > 1 && line[1].kind == Token::Kind::word) return line[1].text;
        throw Diagnostic{line[0].place, fmt::format("#{} needs a name", line[0].text)};
    }

    bool holds(Line line) {
        if (line[0] == "ifdef" || line[0] == "ifndef") return macros_.has(name_in(line)) == (line[0] == "ifdef");
        Tokens expression;
        for (size_t i = 1; i < line.size(); ++i) {
            Token& token = expression.emplace_back(line[i]);
            if (token != "defined") continue;
            const size_t brackets = i + 1 < line.size() && line[i + 1] == "(" ? 1 : 0;
            token = {Token::Kind::number, macros_.has(name_in(line.subspan(i + brackets))) ? "1" : "0", token.place};
            i += 1 + 2 * brackets;
        }
        return condition_holds(macros_.expand(expression), line[0].place);
    }

    // Returns whether the line is one that branches.
    bool branch(Line line, Branches& branches) {
        const Token& name = line[0];
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            branches.push_back({name.place, false, !is_on(branches)});
        } else if (name != "elif" && name != "else" && name != "endif") {
            return false;
        }
        if (branches.empty()) throw Diagnostic{name.place, fmt::format("this #{} has no #if", name.text)};
        if (name == "endif") {
            branches.pop_back();
        } else {
            Branch& own = branches.back();
            own.is_on = !own.is_settled && (name == "else" || holds(line));
            own.is_settled |= own.is_on;
        }
        return true;
    }

    void obey(Line line, size_t depth) {
        const Token& name = line[0];
        if (name == "define") {
            name_in(line);
            macros_.define(line.subspan(1));
        } else if (name == "undef") {
            macros_.undefine(name_in(line));
        } else if (name == "include") {
            include(line, depth);
        } else if (name == "error") {
            throw Diagnostic{name.place, "the shader stops itself here"};
        } else if (name != "pragma") {
            throw Diagnostic{name.place, fmt::format("there is no directive #{}", name.text)};
        }
    }

    // As in Godot, a file counts once.
    void include(Line line, size_t depth) {
        if (line.size() < 2 || line[1].kind != Token::Kind::quoted)
            throw Diagnostic{line[0].place, "#include needs a path in double quotes"};
        if (depth >= max_chain)
            throw Diagnostic{line[1].place, fmt::format("includes nest deeper than the limit of {}", max_chain)};
        const Path file =
            reading::read_input_path({reading::Node::Kind::scalar, line[1].place, line[1].text}, "#include");
        if (included_.insert(file).second) read(documents_.add_file(file, line[1].place), depth + 1);
    }

    reading::Documents& documents_;
    Macros macros_;
    std::set<Path> included_;
    Tokens output_;
};

}  // namespace

Tokens preprocess(const reading::Source& source, reading::Documents& documents) {
    return Preprocessor(documents).run(source);
}

}  // namespace hoarfrost::gdshader
