#include "scene/reading/passes.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/material_tables.h"
#include "scene/names.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {

Node with_outer_keys(const Node& layer, const Node& outer) {
    if (!is_godot_resource(layer.place.source->name)) return layer;
    Node keys(Node::Kind::map, layer.place);
    shader_rows([&](auto /*member*/, const Parameter& parameter) {
        if (const Node* value = outer.find(parameter.name)) keys.append(*value);
    });
    return merged(keys, layer, layer_form());
}

Node with_uniforms(const Node& entry, const Node& layer, const Form& type_form) {
    const Node* uniforms = layer.find("uniforms");
    if (uniforms == nullptr || !uniforms->is_map()) return entry;
    Node own = *uniforms;
    std::erase_if(own.edit_items(), [&](const Node& item) { return type_form.field(item.key) == nullptr; });
    return own.items().empty() ? entry : merged(entry, own, type_form);
}

const Parameter* uniform_named(std::string_view key, std::span<const Parameter> uniforms) {
    auto found = std::ranges::find(uniforms, key, &Parameter::name);
    if (found == uniforms.end())
        found = std::ranges::find_if(uniforms, [&](const Parameter& uniform) { return same_name(uniform.name, key); });
    return found == uniforms.end() ? nullptr : &*found;
}

void check_shader_keys(const Node& map, std::span<const LayerSpec> passes, Report& report) {
    for (const Node& item : map.items()) {
        const bool is_for_layers = layer_form().field(item.key) != nullptr || same_name(item.key, "layers");
        if (is_for_layers || map.find("shader") == nullptr || item.kind == Node::Kind::unset) continue;
        report.add({item.key_place, fmt::format("'{}' does nothing beside a 'shader'", item.key),
                    "the shader's values go under 'uniforms'"});
    }
    const Node* given = map.find("uniforms");
    if (given == nullptr) return;
    if (!given->is_map() && !given->is_null()) return report.add(mismatch(*given, "uniforms", "a map of values"));
    std::vector<Parameter> uniforms;
    for (const LayerSpec& pass : passes) uniforms.append_range(pass->uniforms());
    std::vector<std::string> names;
    names.reserve(uniforms.size());
    for (const Parameter& uniform : uniforms) names.emplace_back(uniform.name);
    for (const Node& item : given->items()) {
        if (uniform_named(item.key, uniforms) != nullptr) continue;
        report.add({item.key_place,
                    passes.empty() ? "there is no 'shader' for these uniforms"
                                   : fmt::format("the shader has no uniform '{}'", item.key),
                    names.empty() ? "" : suggestion(item.key, names)});
    }
}

LayerSpec read_shader(Documents& documents, const Node& map, bool is_material) {
    std::unique_ptr<Layer> layer = (*std::ranges::find_if(layer_types(), &LayerType::runs_source))->make();
    layer->load(documents, map, is_material);
    return layer;
}

}  // namespace hoarfrost::inline scene::reading
