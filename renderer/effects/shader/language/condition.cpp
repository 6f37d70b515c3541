#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "effects/shader/language/preprocessor.h"
#include "scene/limits.h"

namespace hoarfrost::gdshader {
namespace {

struct InfixOperator {
    std::string_view symbol;
    int precedence;
    double (*apply)(double, double);
};

int64_t whole(double value) { return std::abs(value) < 1e18 ? static_cast<int64_t>(value) : 0; }

// clang-format off
constexpr std::array<InfixOperator, 18> infix_operators{{
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0 ? 1 : 0; }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0 ? 1 : 0; }},
    {"|", 3, [](double a, double b) { return static_cast<double>(whole(a) | whole(b)); }},
    {"^", 4, [](double a, double b) { return static_cast<double>(whole(a) ^ whole(b)); }},
    {"&", 5, [](double a, double b) { return static_cast<double>(whole(a) & whole(b)); }},
    {"==", 6, [](double a, double b) -> double { return a == b ? 1 : 0; }},
    {"!=", 6, [](double a, double b) -> double { return a != b ? 1 : 0; }},
    {"<", 7, [](double a, double b) -> double { return a < b ? 1 : 0; }},
    {">", 7, [](double a, double b) -> double { return a > b ? 1 : 0; }},
    {"<=", 7, [](double a, double b) -> double { return a <= b ? 1 : 0; }},
    {">=", 7, [](double a, double b) -> double { return a >= b ? 1 : 0; }},
    {"<<", 8, [](double a, double b) { return a * std::exp2(b); }},
    {">>", 8, [](double a, double b) { return std::floor(a / std::exp2(b)); }},
    {"+", 9, [](double a, double b) { return a + b; }},
    {"-", 9, [](double a, double b) { return a - b; }},
    {"*", 10, [](double a, double b) { return a * b; }},
    {"/", 10, [](double a, double b) { return std::trunc(a / b); }},
    {"%", 10, [](double a, double b) { return std::fmod(a, b); }},
}};
// clang-format on

class Condition {
public:
    Condition(const Tokens& tokens, const SourceLocation& directive) : tokens_(tokens), directive_(directive) {}

    bool holds() {
        const double value = expression(1, 0);
        if (next_ < tokens_.size()) refuse();
        return value != 0;
    }

private:
    [[noreturn]] void refuse() const {
        throw Diagnostic{next_ < tokens_.size() ? tokens_[next_].place : directive_, "this condition cannot be read"};
    }

    bool take(std::string_view symbol) {
        const bool found = next_ < tokens_.size() && tokens_[next_] == symbol;
        next_ += found ? 1 : 0;
        return found;
    }

    double operand(size_t depth) {
        if (next_ >= tokens_.size()) refuse();
        if (depth > max_nesting)
            throw Diagnostic{directive_, fmt::format("this condition nests deeper than the limit of {}", max_nesting)};
        if (take("!")) return operand(depth + 1) == 0 ? 1 : 0;
        if (take("~")) return -1 - operand(depth + 1);
        if (take("-")) return -operand(depth + 1);
        if (take("+")) return operand(depth + 1);
        if (take("true")) return 1;
        if (take("(")) {
            const double value = expression(1, depth + 1);
            if (!take(")")) refuse();
            return value;
        }
        const Token& token = tokens_[next_];
        if (token.kind != Token::Kind::word && token.kind != Token::Kind::number) refuse();
        ++next_;
        return token.kind == Token::Kind::word ? 0 : std::strtod(token.text.c_str(), nullptr);
    }

    double expression(int least_precedence, size_t depth) {
        double value = operand(depth);
        while (true) {
            const auto* const infix = std::ranges::find_if(infix_operators, [&](const InfixOperator& candidate) {
                return candidate.precedence >= least_precedence && take(candidate.symbol);
            });
            if (infix == infix_operators.end()) return value;
            value = infix->apply(value, expression(infix->precedence + 1, depth + 1));
        }
    }

    const Tokens& tokens_;
    SourceLocation directive_;
    size_t next_ = 0;
};

}  // namespace

bool condition_holds(const Tokens& expression, const SourceLocation& directive) {
    return Condition(expression, directive).holds();
}

}  // namespace hoarfrost::gdshader
