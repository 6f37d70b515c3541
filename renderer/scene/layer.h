#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "scene/object_spec.h"
#include "scene/parameter.h"

namespace hoarfrost::inline scene {

namespace reading {
struct Check;
class Documents;
class Node;
}  // namespace reading

// One of some words, by default the first.
struct Choice {
    Choices words;
    size_t index = 0;

    bool operator==(std::string_view word) const { return words[index] == word; }
};

// A material that a layer puts on the surface. An image or a colour is read as a matte material with that colour.
using Blend = std::shared_ptr<const MaterialSpec>;

// A point, or else the name of a node that stands there.
struct Place : Animated<vec3> {
    std::string node;
};

// A key of a layer, and where its value is kept.
struct Setting {
    std::variant<Animated<bool>*, Animated<float>*, Animated<vec2>*, Animated<vec3>*, Animated<vec4>*, std::string*,
                 Animated<Color>*, bool*, int*, float*, std::optional<vec3>*, Place*, Choice*,
                 std::optional<TextureSpec>*, Blend*, Anything*>
        value;
    Parameter parameter;
};

struct LayerType;

// The values of one layer. Reading, --set, presets, the schema, the reference and fingerprints follow from `settings`.
class Layer {
public:
    Layer() = default;
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    virtual ~Layer() = default;

    virtual std::vector<Setting> settings() = 0;
    // For a type that runs a source: reads that and the keys beside it, after which `settings` has what they hold.
    // Throws a Diagnostic.
    virtual void load(reading::Documents& /*documents*/, const reading::Node& /*map*/, bool /*is_material*/) {}
    // What the key `uniforms` may name, each with the range that it is meant for.
    virtual std::vector<Parameter> uniforms() const;
    // Reports contradictions between its keys.
    virtual void check(const reading::Check& /*check*/) const {}
    // The values for which writing the default out is not the same as leaving it unset, besides those whose parameter
    // has an `otherwise`.
    virtual std::vector<const void*> telling_values() const { return {}; }

    // Calls visit(parameter, value) for each setting.
    void for_each_setting(const auto& visit) const {
        for (const Setting& setting : const_cast<Layer*>(this)->settings()) {
            std::visit([&](const auto* value) { visit(setting.parameter, *value); }, setting.value);
        }
    }
    // The material among its settings, or null.
    const MaterialSpec* material() const;

    const LayerType* type = nullptr;
};

struct LayerType {
    Section section;
    std::function<std::unique_ptr<Layer>()> make;
    std::string_view pass;     // the name of the pass that shows where it is, if it has one
    bool cuts = false;         // chooses which surface is there, so it cannot lie within another layer's material
    bool runs_source = false;  // its key is `shader`, with the other keys beside it, and it may be a whole material
    uint64_t original = 0;     // the hash of its Godot shader's tokens
    // The uniforms of that shader that others are unlikely to have, by which a .tres file is known.
    std::vector<const char*> telling_uniforms;
    // For keys that users may expect, what to write instead.
    std::vector<std::pair<std::string_view, std::string_view>> hints;
};

// Visits what an object itself has, in its nodes and within its layers too. A material's shader counts as a layer.
void for_each_coat(const ObjectSpec& object, const std::function<void(const MaterialSpec&)>& on_material,
                   const std::function<void(const Layer&)>& on_layer);

// In order of name.
const std::vector<const LayerType*>& layer_types();
// Each effect's folder calls it before `main` starts.
void add_layer_type(const LayerType& type);

}  // namespace hoarfrost::inline scene
