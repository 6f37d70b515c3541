#include "assets/named.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "platform/wildcards.h"

namespace hoarfrost::inline assets {

size_t find_by_name(const std::string& where, const std::string& kind, const std::string& name,
                    const std::vector<std::string>& known) {
    if (const auto exact = std::ranges::find(known, name); exact != known.end()) return exact - known.begin();
    for (size_t i = 0; i < known.size(); ++i) {
        if (lower_case(known[i]) == lower_case(name) || name == std::to_string(i)) return i;
    }
    if (known.empty()) throw InputError(fmt::format("{}: error: the model has no {}s", where, kind));
    throw InputError(
        fmt::format("{}: error: there is no {} '{}'; choose from '{}'", where, kind, name, fmt::join(known, "', '")));
}

std::vector<std::optional<bool>> asked_visibility(const ObjectSpec& object, const Model& model) {
    std::vector<std::optional<bool>> asked(model.nodes.size());
    for (const auto& [pattern, changes] : object.nodes) {
        bool matched = false;
        for (size_t i = 0; i < asked.size(); ++i) {
            const std::string& name = model.nodes[i].name;
            if (name != pattern && !matches_wildcards(name, pattern)) continue;
            asked[i] = changes.visible;
            matched = true;
        }
        if (!matched) asked[find_by_name(object.where, "node", pattern, names_of(model.nodes))] = changes.visible;
    }
    return asked;
}

}  // namespace hoarfrost::inline assets
