#include "effects/shader/language/macros.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/limits.h"

namespace hoarfrost::gdshader {
namespace {

// Takes a bracketed list from the end of reversed tokens.
std::vector<Tokens> take_arguments(Tokens& reversed, const Token& name) {
    std::vector<Tokens> arguments(1);
    reversed.pop_back();
    for (int depth = 0; !reversed.empty();) {
        Token token = std::move(reversed.back());
        reversed.pop_back();
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (depth < 0) return arguments;
        if (depth == 0 && token == ",") {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(std::move(token));
        }
    }
    throw Diagnostic{name.place, fmt::format("the arguments of '{}' never end", name.text)};
}

}  // namespace

void Macros::define(std::span<const Token> line) {
    Macro macro;
    size_t start = 1;
    if (line.size() > 1 && line[1] == "(" && !line[1].follows_blank) {
        macro.parameters.emplace();
        for (start = 2; start < line.size() && line[start] != ")"; ++start) {
            if (line[start] != ",") macro.parameters->push_back(line[start].text);
        }
        if (start++ == line.size() || macro.parameters->size() > max_nesting)
            throw Diagnostic{line[1].place, "this list of parameters never ends"};
    }
    macro.body.assign(line.begin() + static_cast<ptrdiff_t>(start), line.end());
    macros_[line[0].text] = std::move(macro);
}

// A token passes here once for each macro that it lies within.
void Macros::count(size_t tokens, const Token& at) {
    if ((work_ += tokens) <= 10 * max_shader_tokens) return;
    throw Diagnostic{at.place, fmt::format("with its macros written out, the shader passes the limit of {} tokens",
                                           max_shader_tokens)};
}

Tokens Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments, size_t depth) {
    const std::vector<std::string> none, &names = macro.parameters ? *macro.parameters : none;
    const Tokens& body = macro.body;
    Tokens result;
    for (size_t i = 0; i < body.size(); ++i) {
        if (body[i] == "##") continue;
        const bool joins = i > 0 && body[i - 1] == "##", is_joined = i + 1 < body.size() && body[i + 1] == "##";
        const size_t index = std::ranges::find(names, body[i].text) - names.begin();
        Tokens part = index == names.size() ? Tokens{body[i]}
                      : joins || is_joined  ? arguments[index]
                                            : expand(arguments[index], depth + 1);
        count(part.size() + 1, body[i]);
        if (joins && !result.empty() && !part.empty()) {
            if ((result.back().text += part[0].text).size() > max_shader_word)
                throw Diagnostic{body[i].place, fmt::format("this passes the limit of {} characters", max_shader_word)};
            part.erase(part.begin());
        }
        std::ranges::move(part, std::back_inserter(result));
    }
    return result;
}

Tokens Macros::expand(Tokens input, size_t depth) {
    std::ranges::reverse(input);
    Tokens output;
    // The macros whose text is still in the input, each with the size that the input has without it.
    std::vector<std::pair<Macro*, size_t>> open;
    while (true) {
        for (; !open.empty() && input.size() <= open.back().second; open.pop_back())
            open.back().first->is_expanding = false;
        if (input.empty()) return output;
        Token token = std::move(input.back());
        input.pop_back();
        count(1, token);
        const auto found = token.kind == Token::Kind::word ? macros_.find(token.text) : macros_.end();
        if (found == macros_.end() || found->second.is_expanding ||
            (found->second.parameters && (input.empty() || input.back() != "("))) {
            output.push_back(std::move(token));
            continue;
        }
        Macro& macro = found->second;
        std::vector<Tokens> arguments;
        if (macro.parameters) {
            arguments = take_arguments(input, token);
            if (arguments.size() != std::max<size_t>(macro.parameters->size(), 1))
                throw Diagnostic{token.place,
                                 fmt::format("'{}' takes {} arguments", token.text, macro.parameters->size())};
        }
        if (depth > max_nesting)
            throw Diagnostic{token.place, fmt::format("macros nest deeper than the limit of {}", max_nesting)};
        const Tokens body = substitute(macro, arguments, depth);
        macro.is_expanding = true;
        open.emplace_back(&macro, input.size());
        input.insert(input.end(), body.rbegin(), body.rend());
    }
}

}  // namespace hoarfrost::gdshader
