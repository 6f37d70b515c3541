#include "scene/reading/visual_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {

TypedCode typed_code(std::string_view text) {
    const std::string type(take_word(text));
    return {type, std::string(trimmed(text))};
}

std::string converted_to(const std::string& type, const TypedCode& value) {
    const TypedCode wanted{type};
    const int from = value.components(), to = wanted.components();
    if (type == value.type || wanted.is_sampler()) return value.code;
    if (type == "bool" && from > 1) return fmt::format("all(b{}({}))", value.type, value.code);
    if (type == "bool") return fmt::format("(float({}) > 0.0)", value.code);
    if (from == 1 || to <= from) return fmt::format("{}({})", type, value.code);
    return fmt::format("{}({}{})", type, value.code, to - from == 1 ? ", 0" : ", 0, 0");
}

TypedCode literal_of(const Node& saved) {
    if (saved.text == "true" || saved.text == "false") return {"bool", saved.text};
    const auto number = [](const Node& item) { return to_number(item.text).value_or(0); };
    if (!saved.is_list()) {
        const bool is_whole = saved.text.find_first_of(".e") == std::string::npos && std::abs(number(saved)) < 0x1p31;
        return {is_whole ? "int" : "float",
                fmt::format(fmt::runtime(is_whole ? "({:.0f})" : "({:.9e})"), number(saved))};
    }
    std::vector<double> numbers;
    for (const Node& item : saved.items()) numbers.push_back(number(item));
    if (numbers.size() == 12) {
        const std::vector<double> rows = std::exchange(numbers, {});
        for (size_t column = 0; column < 3; ++column)
            numbers.insert(numbers.end(), {rows[column], rows[3 + column], rows[6 + column], 0});
        numbers.insert(numbers.end(), {rows[9], rows[10], rows[11], 1});
    }
    const std::string type = numbers.size() == 16 ? "mat4" : fmt::format("vec{}", numbers.size());
    return {type, fmt::format("{}({:.9e})", type, fmt::join(numbers, ", "))};
}

}  // namespace hoarfrost::inline scene::reading
