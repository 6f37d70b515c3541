#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "scene/names.h"
#include "scene/reading/documents.h"
#include "scene/reading/values.h"
#include "scene/reading/yaml.h"

namespace hoarfrost::inline scene::reading {
namespace {

struct Step {
    std::string name;
    SourceLocation place;
};
using Steps = std::span<const Step>;

// "objects.0.scale" and "objects[0].scale" are the same path.
std::vector<Step> split_path(const std::string& text, SourceLocation place) {
    std::vector<Step> steps;
    for (size_t start = 0; (start = text.find_first_not_of(".[] ", start)) < text.size();) {
        const size_t stop = std::min(text.size(), text.find_first_of(".[]", start));
        std::string name = text.substr(start, stop - start);
        name.erase(name.find_last_not_of(' ') + 1);
        const int skipped = static_cast<int>(start);
        steps.push_back({name, {place.source, place.offset + skipped, place.line, place.column + skipped}});
        start = stop;
    }
    return steps;
}

// Walks down the tree beside its forms, writing out short forms and presets only as far as the path needs.
class Setter {
public:
    Setter(Documents& documents, Node value) : documents_(documents), value_(std::move(value)) {}

    void set(Node& node, const Form& form, Steps steps) {
        if (steps.empty()) return node.assign(value_);
        if (form.kind == Form::Kind::section) return set_in_section(node, form, steps);
        if (form.kind == Form::Kind::list) return set_in_list(node, form, steps);
        if (node.is_null()) node.assign(Node(Node::Kind::map, steps[0].place));
        const Form& inner = form.kind == Form::Kind::by_name ? form.element() : anything_;
        if (node.is_list()) return set(item_at(node, steps[0]), inner, steps.subspan(1));
        if (!node.is_map() && !form.animated) throw no_parts(steps[0]);
        if (!node.is_map() && !same_name(steps[0].name, "keys")) throw no_parts(steps[0]);
        if (!node.is_map()) node.assign(Node(Node::Kind::map, steps[0].place));
        Node& entry = named_entry(node, steps);
        set(entry, inner, steps);
    }

private:
    static Diagnostic no_parts(const Step& step) {
        return {step.place, fmt::format("cannot set '{}' within a single value", step.name), "set the whole value"};
    }

    static Node& add_entry(Node& map, const Step& step) {
        return map.add(step.name, Node(Node::Kind::unset, step.place));
    }

    static Node& editable(Node& map, const Node* entry) {
        const auto index = entry - map.items().data();
        return map.edit_items()[index];
    }

    // Takes the steps that spell the entry's key: more than one for frame 1.5 or the material "Wood.001".
    static Node& named_entry(Node& map, Steps& steps) {
        const Step first = steps[0];
        const Node* found = to_number(first.name) ? nullptr : map.entry(first.name);
        size_t used = 1;
        std::string name;
        for (size_t count = 1; count <= steps.size(); ++count) {
            name.append(count > 1 ? "." : "").append(steps[count - 1].name);
            const auto exact = std::ranges::find(map.items(), name, &Node::key);
            if (exact == map.items().end()) continue;
            found = &*exact;
            used = count;
        }
        steps = steps.subspan(used);
        return found != nullptr ? editable(map, found) : add_entry(map, first);
    }

    // One past the end adds an item.
    static Node& item_at(Node& list, const Step& step) {
        std::vector<Node>& items = list.edit_items();
        int index = 0;
        read_value(Node(Node::Kind::scalar, step.place, step.name), Parameter("the index", "").at_least(0), index);
        if (static_cast<size_t>(index) > items.size()) {
            throw Diagnostic{step.place, fmt::format("there is no item {}: the list has {}", index, items.size()),
                             "items count from 0"};
        }
        if (static_cast<size_t>(index) == items.size()) items.emplace_back(Node::Kind::unset, step.place);
        return items[index];
    }

    // In the list or, failing that, among the children of its items. Adds the others' names.
    static Node* item_named(Node& list, const std::string& wanted, std::vector<std::string>& names) {
        for (Node& item : list.edit_items()) {
            const Node* name = item.find("name");
            if (name != nullptr && name->text == wanted) return &item;
            if (name != nullptr) names.push_back(name->text);
        }
        for (Node& item : list.edit_items()) {
            const Node* children = item.find("children");
            if (children == nullptr || !children->is_list()) continue;
            if (Node* found = item_named(editable(item, children), wanted, names)) return found;
        }
        return nullptr;
    }

    void set_in_list(Node& node, const Form& form, Steps steps) {
        if (!node.is_list()) {
            Node list(Node::Kind::list, node.place);
            list.edit_items() = items_of(node);
            node.assign(list);
        }
        const Step& step = steps[0];
        if (to_number(step.name)) return set(item_at(node, step), form.element(), steps.subspan(1));
        std::vector<std::string> names;
        if (Node* item = item_named(node, step.name, names)) return set(*item, form.element(), steps.subspan(1));
        if (node.items().size() <= 1 && form.element().field(step.name) != nullptr) {
            return set(item_at(node, {"0", step.place}), form.element(), steps);
        }
        throw Diagnostic{step.place,
                         fmt::format("'{}' is a list, and '{}' is not an index or an item's name", node.key, step.name),
                         names.empty() ? "items count from 0" : suggestion(step.name, names)};
    }

    void set_in_section(Node& node, const Form& form, Steps steps) {
        const Step& step = steps[0];
        node.assign(node.is_null() ? Node(Node::Kind::map, step.place) : long_form(node, form));
        if (!node.is_map()) throw mismatch(node, node.key, form.section.noun);
        const Field* field = form.field(step.name);
        if (field == nullptr) {
            // A blend that is written as a texture takes a texture's keys.
            const Node* texture = form.section.id == "blend" ? node.find("color_texture") : nullptr;
            if (texture != nullptr) return set(editable(node, texture), form.field("color_texture")->form(), steps);
            throw unknown_key(step.name, step.place, form);
        }
        if (&form == &scene_form() && (field->parameter.name == "include" || field->parameter.name == "set")) {
            throw Diagnostic{step.place, fmt::format("'{}' works only in a file", step.name)};
        }
        if (value_.kind != Node::Kind::unset) {
            std::erase_if(node.edit_items(), [&](const Node& item) { return form.are_rivals(item.key, step.name); });
        }
        if (node.entry(step.name) == nullptr) {
            const Node whole = steps.size() > 1 ? documents_.with_preset(node, form) : node;
            const Node* inherited = whole.entry(step.name);
            add_entry(node, step).assign(inherited != nullptr ? *inherited : Node(Node::Kind::unset, step.place));
        }
        Node& entry = editable(node, node.entry(step.name));
        entry.inherited = false;
        if (steps.size() == 1) entry.key_place = step.place;
        if (steps.size() > 1 && to_number(steps[1].name)) spell_out_vector(entry, *field);
        set(entry, field->form(), steps.subspan(1));
    }

    // Lets one component be set in a vector that is unset or written as one number.
    void spell_out_vector(Node& node, const Field& field) {
        const Form& form = field.form();
        if (form.kind != Form::Kind::vector) return;
        if (node.is_null() && field.parameter.unless_set.empty()) {
            node.assign(parse_yaml(documents_.add_option("the default", field.initial), documents_.report));
        } else if (node.is_scalar() && field.parameter.takes_one_number) {
            Node list(Node::Kind::list, node.place);
            list.edit_items().assign(form.components, node);
            node.assign(list);
        } else if (node.is_null()) {
            throw Diagnostic{node.place, fmt::format("'{}' has no value to change a part of", node.key),
                             "set the whole value"};
        }
    }

    Documents& documents_;
    Node value_;
    Form anything_;
};

void set_at(Documents& documents, Steps steps, const Node& value) {
    Node root = documents.root;
    Setter(documents, value).set(root, scene_form(), steps);
    documents.root = root;
}

}  // namespace

void apply_setting(Documents& documents, const std::string& setting) {
    Source& source = documents.add_option("--set", setting);
    documents.report.attempt([&] {
        const size_t equals = source.text.find('=');
        const std::vector<Step> steps = split_path(source.text.substr(0, equals), {&source});
        if (equals == std::string::npos || steps.empty() || steps.size() > max_nesting) {
            throw Diagnostic{{&source}, "--set takes KEY=VALUE", "as in render.samples=16"};
        }
        const int start = static_cast<int>(equals) + 1;
        const SourceLocation place{&source, start, 0, start};
        // Nobody writes a comment here, so a leading '#' is a colour or a frame number.
        const Node value = place.rest_of_line().starts_with('#')
                               ? Node(Node::Kind::scalar, place, source.text.substr(start))
                               : parse_yaml(source, documents.report, start);
        if (value.kind == Node::Kind::empty) {
            throw Diagnostic{place, "the value is missing", "write null to go back to the default"};
        }
        set_at(documents, steps, value);
    });
}

void apply_own_settings(Documents& documents) {
    if (documents.root.entry("set") == nullptr) return;
    const Node settings = *documents.root.entry("set");
    documents.root.erase("set");
    if (!settings.is_map() && !settings.is_null())
        return documents.report.add(mismatch(settings, "set", "a map of dotted paths"));
    for (const Node& value : settings.items()) {
        documents.report.attempt([&] {
            const std::vector<Step> steps = split_path(value.key, value.key_place);
            if (steps.empty() || steps.size() > max_nesting)
                throw Diagnostic{value.key_place, "this is no dotted path", "as in render.samples"};
            set_at(documents, steps, value);
        });
    }
}

}  // namespace hoarfrost::inline scene::reading
