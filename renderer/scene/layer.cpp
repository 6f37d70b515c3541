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

std::vector<Parameter> Layer::uniforms() const {
    std::vector<Parameter> parameters;
    for_each_setting([&](const Parameter& parameter, const auto& /*value*/) { parameters.push_back(parameter); });
    return parameters;
}

void for_each_coat(const ObjectSpec& object, const std::function<void(const MaterialSpec&)>& on_material,
                   const std::function<void(const Layer&)>& on_layer) {
    std::vector<const MaterialSpec*> materials;
    const auto add = [&](const std::vector<LayerSpec>& layers, const MaterialSpec* material) {
        materials.push_back(material);
        for (const LayerSpec& layer : layers) {
            on_layer(*layer);
            materials.push_back(layer->material());
        }
    };
    add(object.layers, object.material ? &*object.material : nullptr);
    for (const auto& [name, changes] : object.materials) materials.push_back(&changes);
    for (const auto& [pattern, node] : object.nodes) add(node.layers, node.material ? &*node.material : nullptr);
    for (size_t done = 0; done < materials.size();) {
        const MaterialSpec* material = materials[done++];
        if (material == nullptr) continue;
        on_material(*material);
        if (material->shader) on_layer(*material->shader);
        add(material->layers, nullptr);
    }
}

const std::vector<const LayerType*>& layer_types() { return added_types(); }

void add_layer_type(const LayerType& type) {
    added_types().push_back(&type);
    std::ranges::sort(added_types(), {}, [](const LayerType* added) { return added->section.id; });
}

}  // namespace hoarfrost::inline scene
