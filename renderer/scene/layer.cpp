#include "scene/layer.h"

#include <algorithm>

namespace hoarfrost::inline scene {
namespace {

std::vector<const LayerType*>& added_types() {
    static std::vector<const LayerType*> types;
    return types;
}

}  // namespace

const MaterialSpec* Layer::material() const {
    const MaterialSpec* found = nullptr;
    for_each_setting([&]<class T>(const Parameter& /*parameter*/, const T& value) {
        if constexpr (std::is_same_v<T, Blend>) found = value.get();
    });
    return found;
}

const std::vector<const LayerType*>& layer_types() { return added_types(); }

void add_layer_type(const LayerType& type) {
    added_types().push_back(&type);
    std::ranges::sort(added_types(), {}, [](const LayerType* added) { return added->section.id; });
}

}  // namespace hoarfrost::inline scene
