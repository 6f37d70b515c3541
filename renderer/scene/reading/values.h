#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/frames.h"
#include "scene/animated.h"
#include "scene/parameter.h"
#include "scene/reading/node.h"

// Readers of single values. Each throws a Diagnostic.
namespace hoarfrost::inline scene::reading {

// "'NAME' must be EXPECTED, but is ...".
Diagnostic mismatch(const Node& node, std::string_view name, std::string_view expected);

// "between 0 and 1", or nothing for a parameter without bounds of its own.
std::string range_text(const Parameter& parameter);
bool is_in_range(double value, const Parameter& parameter);

std::optional<double> to_number(std::string_view text);

void read_value(const Node& node, const Parameter& parameter, double& out);
void read_value(const Node& node, const Parameter& parameter, float& out);
void read_value(const Node& node, const Parameter& parameter, int& out);
void read_value(const Node& node, const Parameter& parameter, bool& out);
void read_value(const Node& node, const Parameter& parameter, std::string& out);
void read_value(const Node& node, const Parameter& parameter, uint64_t& bytes);
void read_value(const Node& node, const Parameter& parameter, FrameList& out);
void read_value(const Node& node, const Parameter& parameter, vec2& out);
void read_value(const Node& node, const Parameter& parameter, vec3& out);
void read_value(const Node& node, const Parameter& parameter, vec4& out);
void read_value(const Node& node, const Parameter& parameter, ivec2& out);
void read_value(const Node& node, const Parameter& parameter, Color& out);

// Whether it is written as only a colour can be. A list of numbers may be a vector.
inline bool is_marked_color(const Node& node) { return node.text.starts_with('#') || node.entry("linear") != nullptr; }

// The position of the node's text among the choices.
size_t read_choice(const Node& node, std::string_view name, const std::vector<std::string>& choices);

// Absolute, from the folder of the file that names it.
Path read_path(const Node& node, std::string_view name);

// The same for a file that must exist.
Path read_input_path(const Node& node, std::string_view name);

bool is_shader_file(const Path& file);
bool is_godot_resource(const Path& file);
bool is_preset_file(const Path& file);
// Whether a texture's file holds its pixels, and is no resource that Godot generates them from.
bool is_image_file(const Path& file);

// A constant or a `keys` map. Mistakes in single keys go to the report.
template <class T>
void read_track(const Node& node, const Parameter& parameter, Report& report, Animated<T>& out);

}  // namespace hoarfrost::inline scene::reading
