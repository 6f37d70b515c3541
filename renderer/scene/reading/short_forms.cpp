#include <algorithm>

#include "scene/names.h"
#include "scene/reading/form.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

bool is_color(const Node& node) { return node.is_list() || is_marked_color(node) || node.entry("keys") != nullptr; }

// "Material.001" is a name, not a file.
bool has_extension(const Node& node) {
    return Path(node.text).extension().string().find_first_not_of(".0123456789") != std::string::npos;
}

bool is_image(const Node& node) {
    return node.entry("image") != nullptr || (has_extension(node) && !is_preset_file(node.text));
}

Node scalar_at(const Node& node, const char* text) { return {Node::Kind::scalar, node.place, text}; }

Node matte(const Node& node) {
    Node material = wrapped(is_color(node) ? "color" : "color_texture", node);
    if (!is_color(node)) material.add("color", scalar_at(node, "#fff"));
    material.add("roughness", scalar_at(node, "1"));
    return material;
}

Node flat_gradient(const Node& color) {
    Node gradient = wrapped("top", color);
    gradient.add("bottom", color);
    return gradient;
}

Node with_kind(Node node, Node::Kind kind) {
    node.kind = kind;
    return node;
}

std::optional<Node> expand_lone_word(const Node& node, const Form& form) {
    const std::string_view id = form.section.id;
    if (id == "environment" && !has_extension(node)) return wrapped("studio", node);
    if (id == "background" && has_extension(node)) return wrapped("image", node);
    if (id == "object" && !has_extension(node)) return wrapped("shape", node);
    if (id == "layer" && form.field(node.text) != nullptr && form.field(node.text)->form().kind == Form::Kind::section)
        return wrapped(node.text, with_kind(node, Node::Kind::map));
    if (id == "animation" && !node.quoted && same_name(node.text, "true")) return with_kind(node, Node::Kind::map);
    if (form.section.short_key.empty()) return {};
    return wrapped(std::string(form.section.short_key), node);
}

}  // namespace

std::optional<Node> expand_short_form(const Node& node, const Form& form) {
    const std::string_view id = form.section.id;
    if (node.kind == Node::Kind::empty) {
        // Where a lone value could stand, an empty one is more likely an unquoted '#' than a wish for the defaults.
        const bool harmless = form.section.short_key.empty() || layer_form().field(id) != nullptr;
        return harmless ? std::optional(with_kind(node, Node::Kind::map)) : std::nullopt;
    }
    if (id == "blend" && (is_color(node) || is_image(node))) return matte(node);
    if (form.section.takes_color && is_color(node))
        return id == "background" ? flat_gradient(node) : wrapped("color", node);
    if (const Node* color = node.find("color"); id == "background" && color != nullptr && node.items().size() == 1) {
        return flat_gradient(*color);
    }
    return node.is_scalar() ? expand_lone_word(node, form) : std::nullopt;
}

}  // namespace hoarfrost::inline scene::reading
