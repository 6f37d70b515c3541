#pragma once

#include <span>

#include "scene/layer.h"
#include "scene/reading/documents.h"

// How `uniforms` and the other keys beside `shader` reach each pass of a Godot material.
namespace hoarfrost::inline scene::reading {

// The layer's map over those keys of `outer`, if it is a pass that was read from a .tres file.
Node with_outer_keys(const Node& layer, const Node& outer);

// What the entry of a built-in type holds, under those of the layer's `uniforms` that the type has.
Node with_uniforms(const Node& entry, const Node& layer, const Form& type_form);

// The parameter that a key of `uniforms` names: exactly, or else regardless of case, '_' and '-'.
const Parameter* uniform_named(std::string_view key, std::span<const Parameter> uniforms);

// Reports the map's `uniforms` that none of the passes has, and the keys that do nothing beside a material's `shader`.
void check_shader_keys(const Node& map, std::span<const LayerSpec> passes, Report& report);

// Throws a Diagnostic.
LayerSpec read_shader(Documents& documents, const Node& map, bool is_material);

}  // namespace hoarfrost::inline scene::reading
