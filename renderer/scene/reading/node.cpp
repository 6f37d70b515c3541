#include "scene/reading/node.h"

#include "scene/names.h"

namespace hoarfrost::inline scene::reading {

const std::vector<Node>& Node::items() const {
    static const std::vector<Node> none;
    return items_ ? items_->list : none;
}

Node::Items& Node::own_items() {
    if (items_.use_count() != 1) items_ = std::make_shared<Items>(Items{items()});
    return *items_;
}

std::vector<Node>& Node::edit_items() {
    Items& own = own_items();
    own.positions.clear();
    own.indexed = 0;
    return own.list;
}

Node* Node::edit_entry(const std::string& name) {
    Items& own = own_items();
    for (; own.indexed < own.list.size(); ++own.indexed) own.positions.emplace(own.list[own.indexed].key, own.indexed);
    const auto found = own.positions.find(name);
    return found == own.positions.end() ? nullptr : &own.list[found->second];
}

const Node* Node::entry(std::string_view name) const {
    if (!is_map()) return nullptr;
    for (const Node& item : items()) {
        if (same_name(item.key, name)) return &item;
    }
    return nullptr;
}

const Node* Node::find(std::string_view name) const {
    const Node* found = entry(name);
    return found != nullptr && found->kind != Kind::unset ? found : nullptr;
}

void Node::erase(std::string_view name) {
    if (entry(name) == nullptr) return;
    std::erase_if(edit_items(), [&](const Node& item) { return same_name(item.key, name); });
}

Node& Node::add(std::string name, Node value) {
    value.key = std::move(name);
    value.inherited = false;
    return edit_items().emplace_back(std::move(value));
}

void Node::assign(Node value) {
    value.key = key;
    value.key_place = key_place;
    value.inherited = inherited;
    *this = std::move(value);
}

Node wrapped(std::string key, const Node& value) {
    Node map = value;
    map.assign(Node(Node::Kind::map, value.place));
    map.add(std::move(key), value);
    return map;
}

std::vector<Node> items_of(const Node& node) {
    if (node.is_list() || node.is_null() || (node.is_map() && node.items().empty())) return node.items();
    return {node};
}

}  // namespace hoarfrost::inline scene::reading
