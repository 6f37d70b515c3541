#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scene/parameter.h"
#include "scene/reading/node.h"

namespace hoarfrost::inline scene::reading {

struct Form;

// A function, because forms contain themselves.
using FormGetter = std::function<const Form&()>;

struct Field {
    Parameter parameter;
    FormGetter form;
    std::string initial;  // the default as YAML, if it has one
};

// What a value may look like. The tables in a shape that can be walked without a spec: for merging, --set and docs.
struct Form {
    enum class Kind {
        anything,
        number,
        whole_number,
        boolean,
        text,
        file,
        frames,
        byte_size,
        choice,
        color,
        vector,
        section,
        list,
        by_name,
    };

    Kind kind = Kind::anything;
    bool animated = false;
    bool takes_name = false;           // in place of a vector
    int components = 0;                // of a vector
    std::vector<std::string> choices;  // of a choice
    FormGetter element = nullptr;      // of a vector, list or by_name
    Section section;
    std::vector<Field> fields;

    const Field* field(std::string_view name) const;
    std::vector<std::string> field_names() const;
    bool are_rivals(std::string_view first, std::string_view second) const;
};

const Form& scene_form();
const Form& layer_form();  // has a field for each type of layer

Diagnostic unknown_key(const std::string& key, const SourceLocation& place, const Form& form);

// The map that a section's short form stands for; nothing if the node is not one.
std::optional<Node> expand_short_form(const Node& node, const Form& form);

inline Node long_form(const Node& node, const Form& form) { return expand_short_form(node, form).value_or(node); }

// `over` laid on `base`: maps merge key by key, and anything else replaces.
Node merged(Node base, const Node& over, const Form& form);

}  // namespace hoarfrost::inline scene::reading
