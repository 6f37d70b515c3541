#include "effects/shader/language/array_values.h"

namespace hoarfrost::gdshader {
namespace {

bool is_word(const Token& token) { return token.kind == Token::Kind::word; }

class ArrayTyper {
public:
    void note(const Variable& variable) { types_[variable.name.text] = variable.type.text; }

    void rewrite(Tokens& tokens) {
        Tokens result;
        for (size_t i = 0; i < tokens.size(); ++i) {
            Token token = tokens[i];
            if (is_word(token) && i + 1 < tokens.size()) note_declaration(tokens, i);
            if (token == "," && !open_.empty()) ++open_.back().argument;
            if (token == "(" || token == "{") {
                const std::string type = token == "{" ? needed_type(tokens, i) : "";
                open_.push_back({i > 0 ? tokens[i - 1].text : "", i > 1 && tokens[i - 2] == "struct", !type.empty()});
                if (!type.empty()) {
                    result.insert(result.end(), {{Token::Kind::word, type, token.place},
                                                 {.text = "[", .place = token.place},
                                                 {.text = "]", .place = token.place}});
                    token.text = "(";
                }
            } else if ((token == ")" || token == "}") && !open_.empty()) {
                if (open_.back().is_rewritten) token.text = ")";
                open_.pop_back();
            }
            result.push_back(std::move(token));
        }
        tokens = std::move(result);
    }

private:
    struct Bracket {
        std::string name;  // the word before it
        bool is_struct, is_rewritten;
        size_t argument = 0;
    };

    // As in "T name", "T[2] name" or, among a struct's members, "T first, name".
    void note_declaration(const Tokens& tokens, size_t at) {
        const bool in_struct = !open_.empty() && open_.back().is_struct;
        if (at >= 1 && is_word(tokens[at - 1])) last_type_ = tokens[at - 1].text;
        if (at >= 4 && tokens[at - 1] == "]") last_type_ = tokens[at - (tokens[at - 2] == "[" ? 3 : 4)].text;
        if (at == 0 || !(is_word(tokens[at - 1]) || tokens[at - 1] == "]" || (in_struct && tokens[at - 1] == ",")))
            return;
        if (is_word(tokens[at + 1]) || last_type_ == "else" || last_type_ == "return") return;
        types_[tokens[at].text] = last_type_;
        if (in_struct) members_[open_.back().name].push_back(last_type_);
    }

    // Empty for a brace that GLSL takes as it is.
    std::string needed_type(const Tokens& tokens, size_t brace) {
        if (brace < 3) return "";
        const Token &before = tokens[brace - 1], &start = tokens[brace - 3];
        const bool is_assigned = before == "=" && is_word(tokens[brace - 2]) && start != "]" && start != "," &&
                                 (!is_word(start) || start == "else");
        if (is_assigned) return types_[tokens[brace - 2].text];
        if ((before != "(" && before != ",") || open_.empty()) return "";
        const std::vector<std::string>& members = members_[open_.back().name];
        return open_.back().argument < members.size() ? members[open_.back().argument] : "";
    }

    std::vector<Bracket> open_;
    std::map<std::string, std::string> types_;
    std::map<std::string, std::vector<std::string>> members_;  // their types, by struct
    std::string last_type_;
};

}  // namespace

void name_array_types(Declarations& shader) {
    ArrayTyper typer;
    typer.rewrite(shader.constants);
    for (const Variable& varying : shader.varyings) typer.note(varying);
    for (Function& function : shader.functions) typer.rewrite(function.tokens);
}

}  // namespace hoarfrost::gdshader
