#pragma once

#include <string>

#include "scene/reading/node.h"

// A visual shader's values, as code.
namespace hoarfrost::inline scene::reading {

struct TypedCode {
    std::string type, code;

    bool is_sampler() const { return type.starts_with("sampler"); }
    // 1 for all but vectors.
    int components() const { return type.starts_with("vec") ? type.back() - '0' : 1; }
};

// From "TYPE CODE".
TypedCode typed_code(std::string_view text);

// As Godot converts between linked ports.
std::string converted_to(const std::string& type, const TypedCode& value);

// Of a saved number, switch, vector, colour or transform.
TypedCode literal_of(const Node& saved);

}  // namespace hoarfrost::inline scene::reading
