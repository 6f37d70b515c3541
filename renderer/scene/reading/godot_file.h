#pragma once

#include <map>
#include <string>

#include "scene/reading/node.h"

namespace hoarfrost::inline scene::reading {

// A Godot text resource. Each section is a map of its attributes and properties, with its Godot type as `text`.
// A value such as Color(1, 0, 0, 1) is the list of its arguments, with the name before the bracket as `text`.
struct GodotFile {
    Node resource;
    std::map<std::string, Node> external;
    std::map<std::string, Node> internal;

    // The section that an ExtResource(...) or SubResource(...) stands for. Throws a Diagnostic.
    const Node& referred_to(const Node& reference) const;
};

// Of a Godot value, such as Vector2(1, 2) or an array of such, in the order written.
std::vector<double> godot_numbers(const Node& value);

// These throw a Diagnostic.
GodotFile parse_godot_file(const Source& source);
// Of project.godot or an .import file: a map of its sections. A dictionary is the list of its keys and values.
Node parse_godot_config(const Source& source);

}  // namespace hoarfrost::inline scene::reading
