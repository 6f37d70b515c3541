#include "scene/writing.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/reading/values.h"
#include "scene/reading/yaml.h"

namespace hoarfrost::inline scene {

using reading::Node;

Node to_node(const SceneData& value) {
    if (value.is_string()) {
        Node text(Node::Kind::scalar, {}, value.get<std::string>());
        text.quoted = !std::ranges::all_of(text.text, [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
        return text;
    }
    if (value.is_number_float()) return {Node::Kind::scalar, {}, fmt::to_string(value.get<float>())};
    if (value.is_primitive()) return {Node::Kind::scalar, {}, value.dump()};
    Node node(value.is_array() ? Node::Kind::list : Node::Kind::map, {});
    for (const auto& item : value.items()) {
        node.add(item.key(), to_node(item.value()));
        node.flow = node.flow && (!item.value().is_object() || item.value().contains("linear"));
    }
    node.flow = node.flow && std::ranges::all_of(node.items(), &Node::flow);
    return node;
}

SceneData to_data(const Node& node) {
    if (node.is_scalar()) {
        if (!node.quoted && (node.text == "true" || node.text == "false")) return node.text == "true";
        const std::optional<double> number = node.quoted ? std::nullopt : reading::to_number(node.text);
        return number ? SceneData(*number) : SceneData(node.text);
    }
    SceneData value = node.is_list() ? SceneData::array() : SceneData::object();
    for (const Node& item : node.items()) (node.is_list() ? value.emplace_back() : value[item.key]) = to_data(item);
    return value;
}

std::string to_yaml(const SceneData& scene) { return emit_yaml(to_node(scene), &Node::text); }

}  // namespace hoarfrost::inline scene
