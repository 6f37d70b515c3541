#include <algorithm>
#include <optional>

#include "scene/reading/form.h"

namespace hoarfrost::inline scene::reading {
namespace {

Node appended(Node base, const Node& over) {
    if (over.kind == Node::Kind::unset) return over;
    Node list(Node::Kind::list, over.place);
    if (base.is_list()) {
        list.edit_items() = std::move(base.edit_items());
    } else {
        list.edit_items() = items_of(base);
    }
    list.flow = false;
    for (const Node& item : items_of(over)) list.append(item);
    return list;
}

Node merged_by_name(Node base, const Node& over, const Form& element) {
    std::vector<Node> added;
    for (const Node& item : over.items()) {
        if (Node* const below = base.edit_entry(item.key)) {
            below->assign(merged(*below, item, element));
        } else {
            added.push_back(item);
        }
    }
    for (Node& item : added) base.append(std::move(item));
    return base;
}

// What is merged is moved out of the base, so that each of many includes costs only what it brings.
Node merged_sections(Node kept, const Node& over, const Form& form) {
    Node result = over;
    std::vector<Node>& items = result.edit_items();
    for (const Field& field : form.fields) {
        const std::string_view name = field.parameter.name;
        const Node* above = over.entry(name);
        if (above == nullptr) continue;
        const Node* const found = kept.entry(name);
        std::optional<Node> below = found != nullptr ? std::optional(*found) : std::nullopt;
        kept.erase(name);
        if (below) {
            items[above - over.items().data()].assign(field.parameter.appends
                                                          ? appended(std::move(*below), *above)
                                                          : merged(std::move(*below), *above, field.form()));
        }
        for (const Field& other : form.fields) {
            const std::string_view rival = other.parameter.name;
            if (over.find(name) != nullptr && kept.entry(rival) != nullptr && form.are_rivals(name, rival)) {
                kept.erase(rival);
            }
        }
    }
    items.append_range(kept.items());
    return result;
}

}  // namespace

Node merged(Node base, const Node& over, const Form& form) {
    const bool is_section = form.kind == Form::Kind::section;
    if (!is_section && form.kind != Form::Kind::by_name) return over;
    if (over.kind == Node::Kind::empty && (!is_section || expand_short_form(over, form))) return base;
    if (!over.is_map()) return over;
    if (!is_section) return base.is_map() ? merged_by_name(std::move(base), over, form.element()) : over;
    // A short form or another preset is a fresh start.
    if (expand_short_form(over, form) || over.find("preset") != nullptr) return over;
    base = long_form(base, form);
    return base.is_map() ? merged_sections(std::move(base), over, form) : over;
}

}  // namespace hoarfrost::inline scene::reading
