#include "assets/named.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "platform/wildcards.h"
#include "scene/names.h"

namespace hoarfrost::inline assets {

size_t find_by_name(const std::string& where, const std::string& kind, const std::string& name,
                    const std::vector<std::string>& known) {
    if (const auto exact = std::ranges::find(known, name); exact != known.end()) return exact - known.begin();
    for (size_t i = 0; i < known.size(); ++i) {
        if (lower_case(known[i]) == lower_case(name) || name == std::to_string(i)) return i;
    }
    if (known.empty()) throw InputError(fmt::format("{}: error: the model has no {}s", where, kind));
    std::string bare = name;
    std::erase(bare, '*');
    const std::string nearest = nearest_name(bare, known);
    throw InputError(fmt::format("{}: error: there is no {} '{}'; {}choose from '{}'", where, kind, name,
                                 nearest.empty() ? "" : fmt::format("did you mean '{}'? Or ", nearest),
                                 fmt::join(known, "', '")));
}

std::vector<int> matching_nodes(const Model& model, const std::string& pattern) {
    std::vector<int> nodes;
    for (int i = 0; i < std::ssize(model.nodes); ++i) {
        const std::string& name = model.nodes[i].name;
        if (name == pattern || matches_wildcards(name, pattern)) nodes.push_back(i);
    }
    return nodes;
}

std::vector<int> find_nodes(const std::string& where, const Model& model, const std::string& pattern) {
    const std::vector<int> nodes = matching_nodes(model, pattern);
    return nodes.empty() ? std::vector{static_cast<int>(find_by_name(where, "node", pattern, names_of(model.nodes)))}
                         : nodes;
}

}  // namespace hoarfrost::inline assets
