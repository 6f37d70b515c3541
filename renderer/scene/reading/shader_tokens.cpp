#include "scene/reading/shader_tokens.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/hash.h"
#include "core/text.h"
#include "scene/limits.h"

namespace hoarfrost::inline scene::reading {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Tokenizer {
public:
    explicit Tokenizer(const Source& source) : rest_(source.text), place_{&source} {}

    Tokens read() {
        if (rest_.contains('\0')) throw Diagnostic{place_, "this is not UTF-8 text"};
        Tokens tokens;
        for (Token token{.starts_line = true}; skip_blanks(token); token = {}) {
            if (tokens.size() >= max_shader_tokens) {
                throw Diagnostic{place_, fmt::format("the shader passes the limit of {} tokens", max_shader_tokens)};
            }
            token.place = place_;
            read(token);
            tokens.push_back(std::move(token));
        }
        return tokens;
    }

private:
    std::string_view take(size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        for (const char c : taken) {
            ++place_.offset;
            place_.line += c == '\n' ? 1 : 0;
            place_.column = c == '\n' ? 0 : place_.column + 1;
        }
        return taken;
    }

    bool skip(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }

    // Returns whether any text is left. Code that was copied from a web page has no-break spaces.
    bool skip_blanks(Token& next) {
        for (; !rest_.empty(); next.follows_blank = true) {
            if (skip("\n") || skip("\r")) {
                next.starts_line = true;
            } else if (rest_.starts_with("//")) {
                take(rest_.find_first_of("\r\n"));
            } else if (rest_.starts_with("/*")) {
                const size_t end = rest_.find("*/", 2);
                if (end == std::string::npos) throw Diagnostic{place_, "this comment never ends"};
                take(end + 2);
            } else if (!skip(" ") && !skip("\t") && !skip("\\\n") && !skip("\\\r\n") && !skip("\xc2\xa0")) {
                return true;
            }
        }
        return false;
    }

    size_t number_length() const {
        const bool is_hex = rest_.starts_with("0x") || rest_.starts_with("0X");
        const auto is_exponent_sign = [&](size_t i) {
            return !is_hex && (rest_[i] == '-' || rest_[i] == '+') && (rest_[i - 1] == 'e' || rest_[i - 1] == 'E');
        };
        size_t length = 1;
        while (length < rest_.size() && (is_in_word(rest_[length]) || rest_[length] == '.' || is_exponent_sign(length)))
            ++length;
        return length;
    }

    size_t symbol_length() const {
        for (const std::string_view symbol : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
                                              "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
            if (rest_.starts_with(symbol)) return symbol.size();
        }
        return std::find_if_not(rest_.begin() + 1, rest_.end(), continues_character) - rest_.begin();
    }

    void read(Token& token) {
        const size_t closing = rest_[0] == '"' ? rest_.find_first_of("\"\n", 1) : std::string::npos;
        if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
            token.kind = Token::Kind::number;
            token.text = take(number_length());
        } else if (is_in_word(rest_[0])) {
            token.kind = Token::Kind::word;
            token.text = take(std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
        } else if (closing != std::string::npos && rest_[closing] == '"') {
            token.kind = Token::Kind::quoted;
            token.text = take(closing + 1).substr(1, closing - 1);
        } else {
            token.text = take(symbol_length());
        }
        if (token.text.size() > max_shader_word) {
            throw Diagnostic{token.place, fmt::format("this passes the limit of {} characters", max_shader_word)};
        }
    }

    std::string_view rest_;
    SourceLocation place_;
};

}  // namespace

Tokens shader_tokens(const Source& source) { return Tokenizer(source).read(); }

uint64_t hash_of_tokens(const Tokens& tokens) {
    Hash hash;
    for (const Token& token : tokens) hash.add(token.text);
    return hash.value();
}

}  // namespace hoarfrost::inline scene::reading
