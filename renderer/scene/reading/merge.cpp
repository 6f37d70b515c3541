#include <algorithm>
#include <map>

#include "scene/reading/form.h"

namespace hoarfrost::reading {
namespace {

Node appended(const Node& base, const Node& over) {
    if (over.kind == Node::Kind::unset) return over;
    Node list(Node::Kind::list, over.place);
    list.flow = false;
    list.edit_items() = items_of(base);
    for (const Node& item : items_of(over)) list.edit_items().push_back(item);
    return list;
}

Node merged_by_name(const Node& base, const Node& over, const Form& element) {
    Node result = base;
    std::vector<Node>& items = result.edit_items();
    std::map<std::string, size_t> positions;
    for (size_t i = 0; i < items.size(); ++i) positions.emplace(items[i].key, i);
    for (const Node& item : over.items()) {
        const auto found = positions.find(item.key);
        if (found == positions.end()) {
            items.push_back(item);
        } else {
            items[found->second].assign(merged(items[found->second], item, element));
        }
    }
    return result;
}

Node merged_sections(const Node& base, const Node& over, const Form& form) {
    Node kept = base;
    Node result = over;
    std::vector<Node>& items = result.edit_items();
    for (const Field& field : form.fields) {
        const std::string_view name = field.parameter.name;
        const Node* above = over.entry(name);
        if (above == nullptr) continue;
        if (const Node* below = base.entry(name)) {
            items[above - over.items().data()].assign(field.parameter.appends ? appended(*below, *above)
                                                                              : merged(*below, *above, field.form()));
        }
        kept.erase(name);
        for (const Field& other : form.fields) {
            const std::string_view rival = other.parameter.name;
            if (over.find(name) != nullptr && kept.entry(rival) != nullptr && form.are_rivals(name, rival)) {
                kept.erase(rival);
            }
        }
    }
    items.insert(items.end(), kept.items().begin(), kept.items().end());
    return result;
}

}  // namespace

Node merged(const Node& base, const Node& over, const Form& form) {
    const bool is_section = form.kind == Form::Kind::section;
    if (!is_section && form.kind != Form::Kind::by_name) return over;
    if (over.kind == Node::Kind::empty && (!is_section || expand_short_form(over, form))) return base;
    if (!over.is_map()) return over;
    if (!is_section) return base.is_map() ? merged_by_name(base, over, form.element()) : over;
    // A short form or another preset is a fresh start.
    if (expand_short_form(over, form) || over.find("preset") != nullptr) return over;
    const Node below = long_form(base, form);
    return below.is_map() ? merged_sections(below, over, form) : over;
}

}  // namespace hoarfrost::reading
