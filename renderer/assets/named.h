#pragma once

#include <ranges>
#include <string>
#include <vector>

#include "assets/model.h"

namespace hoarfrost::inline assets {

// The entry with this name, in any case, or at this index. Throws InputError listing the names that exist.
size_t find_by_name(const std::string& where, const std::string& kind, const std::string& name,
                    const std::vector<std::string>& known);

template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    return {std::from_range, std::views::transform(items, &Item::name)};
}

// Those whose names match. The second throws InputError if there are none, unless the pattern is an index.
std::vector<int> matching_nodes(const Model& model, const std::string& pattern);
std::vector<int> find_nodes(const std::string& where, const Model& model, const std::string& pattern);

// An empty name is the first clip.
inline const Clip& find_clip(const std::string& where, const Model& model, const std::string& name) {
    if (name.empty() && !model.clips.empty()) return model.clips.front();
    return model.clips[find_by_name(where, "clip", name, names_of(model.clips))];
}

}  // namespace hoarfrost::inline assets
