#include <algorithm>

#include "world/scene_graph.h"
#include "world/shading/surface_effect.h"

namespace hoarfrost::inline world {
namespace {

// As in Godot, a layer goes on where a shader below it has a hole or has moved away.
bool needs_shell(const LayerSpec& layer, const LayerSpec* below) {
    const SurfaceEffect* effect = surface_effect_of(layer.get());
    const SurfaceEffect* material = below != nullptr ? surface_effect_of(below->get()) : nullptr;
    return effect != nullptr && (effect->traits.needs_shell ||
                                 (material != nullptr && (material->traits.has_alpha || material->traits.reshapes)));
}

// A shell has its layer as its material, and is cut by the layers above that.
Coating part_for(Coating whole, int shell) {
    const std::vector<Coating::Laid> all = std::exchange(whole.layers, {});
    for (int i = 0; i < std::ssize(all); ++i) {
        const LayerSpec& layer = *all[i].layer;
        if (needs_shell(layer, whole.shader)) {
            whole.shells.push_back(i);
        } else if (shell < 0 || (i > shell && layer->type->cuts)) {
            whole.layers.push_back(all[i]);
        }
    }
    if (shell >= 0) whole.shader = all[shell].layer;
    return whole;
}

}  // namespace

std::vector<const NodeSpec*> SceneGraph::node_specs_of(const Instance& instance) const {
    const SceneObject& object = objects_[instance.object];
    std::vector<const NodeSpec*> specs;
    for (int node = instance.node; node >= 0 && !object.node_specs.empty(); node = object.model->nodes[node].parent) {
        // A pattern that matches a node and its parent counts once.
        for (const NodeSpec* spec : object.node_specs[node]) std::erase(specs, spec);
        specs.insert(specs.begin(), object.node_specs[node].begin(), object.node_specs[node].end());
    }
    return specs;
}

Coating SceneGraph::coating_of(const Instance& instance) const {
    const SceneObject& object = objects_[instance.object];
    const std::vector<const NodeSpec*> node_specs = node_specs_of(instance);
    Coating coating{object.material};
    for (const NodeSpec* node : node_specs)
        coating.replacement = node->material ? &*node->material : coating.replacement;
    const auto overrides = object.overrides.find(object.model->materials[instance.material].name);
    if (overrides != object.overrides.end()) coating.overrides = overrides->second;

    const auto lay = [&](const std::vector<LayerSpec>& layers, int owner) {
        for (const LayerSpec& layer : layers) coating.layers.push_back({&layer, owner});
    };
    const auto lay_material = [&](const MaterialSpec* material) {
        if (material->shader) coating.shader = &material->shader;
        lay(material->layers, instance.object);
    };
    if (coating.replacement != nullptr) lay_material(coating.replacement);
    std::ranges::for_each(coating.overrides, lay_material);
    for (const NodeSpec* node : node_specs) lay(node->layers, instance.object);
    for (int owner = instance.object; owner >= 0; owner = objects_[owner].parent)
        lay(objects_[owner].spec->layers, owner);
    return part_for(std::move(coating), instance.shell);
}

}  // namespace hoarfrost::inline world
