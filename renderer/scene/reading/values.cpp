#include "scene/reading/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "scene/names.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline scene::reading {
namespace {

constexpr size_t most_names_searched = 5000;

const std::string& scalar_text(const Node& node, std::string_view name, std::string_view expected) {
    if (!node.is_scalar()) throw mismatch(node, name, expected);
    return node.text;
}

Diagnostic with_hint(Diagnostic mistake, const std::string& hint) {
    if (!hint.empty()) mistake.hint = hint;
    return mistake;
}

std::string number_hint(const std::string& text) {
    if (text.contains(',')) return "decimals take a point, as in 0.5, and a list takes brackets, as in [1, 2, 3]";
    return text.ends_with('%') ? "write a share, such as 0.5 for 50%" : "";
}

template <class Vector>
void read_vector(const Node& node, const Parameter& parameter, Vector& out) {
    constexpr int size = Vector::length();
    const bool alike = parameter.takes_one_number && node.is_scalar();
    if (!alike && (!node.is_list() || node.items().size() != size)) {
        throw mismatch(node, parameter.name,
                       fmt::format("{}a list of {} numbers", parameter.takes_one_number ? "a number or " : "", size));
    }
    for (int i = 0; i < size; ++i) read_value(alike ? node : node.items()[i], parameter, out[i]);
}

std::optional<vec4> hex_channels(std::string_view digits) {
    const size_t each = digits.size() > 4 ? 2 : 1;
    if (digits.size() != 3 * each && digits.size() != 4 * each) return {};
    vec4 channels(1);
    for (size_t i = 0; i < digits.size() / each; ++i) {
        const char* const start = digits.data() + i * each;
        unsigned value = 0;
        if (std::from_chars(start, start + each, value, 16).ptr != start + each) return {};
        channels[static_cast<int>(i)] = static_cast<float>(value) / (each == 2 ? 255.0f : 15.0f);
    }
    return channels;
}

constexpr std::string_view color_forms = R"(a colour: "#rrggbb", [r, g, b] or {linear: [r, g, b]})";

vec4 listed_channels(const Node& node, std::string_view name) {
    const size_t count = node.is_list() ? node.items().size() : 0;
    if (count != 3 && count != 4) throw mismatch(node, name, color_forms);
    vec4 channels(1);
    for (int i = 0; i < 3; ++i) read_value(node.items()[i], Parameter(name, "").at_least(0), channels[i]);
    if (count == 4 && max_component(channels) <= 1)
        read_value(node.items()[3], Parameter("alpha", "").unit(), channels.a);
    return channels;
}

vec4 srgb_channels(const Node& node, std::string_view name) {
    if (node.is_scalar()) {
        const bool marked = node.text.starts_with('#');
        const auto channels = hex_channels(std::string_view(node.text).substr(marked ? 1 : 0));
        if (marked && channels) return *channels;
        throw with_hint(mismatch(node, name, color_forms),
                        channels ? fmt::format("did you mean \"#{}\"?", node.text) : "");
    }
    const vec4 channels = listed_channels(node, name);
    if (max_component(channels) <= 1) return channels;
    const auto byte = [&](int i) { return static_cast<int>(std::min(channels[i], 255.0f)); };
    throw Diagnostic{
        node.place, fmt::format("the channels of '{}' go from 0 to 1, not to 255", name),
        fmt::format("write \"#{:02x}{:02x}{:02x}\", or {{linear: [r, g, b]}} for a colour brighter than white", byte(0),
                    byte(1), byte(2))};
}

// Names the first part of the path that is not there, by what is.
std::string missing_file_hint(Path missing) {
    std::error_code error;
    while (missing.has_relative_path() && !std::filesystem::is_directory(missing.parent_path(), error)) {
        missing = missing.parent_path();
    }
    std::vector<std::string> names;
    for (std::filesystem::directory_iterator entry(missing.parent_path(), error), end;
         !error && entry != end && names.size() < most_names_searched; entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    std::sort(names.begin(), names.end());
    const std::string nearest = nearest_name(missing.filename().string(), names);
    return nearest.empty() ? "" : fmt::format("did you mean '{}'?", nearest);
}

std::string with_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

}  // namespace

Diagnostic mismatch(const Node& node, std::string_view name, std::string_view expected) {
    if (node.kind == Node::Kind::unusable) return {node.place, node.text};
    if (node.is_null()) {
        const std::string_view line = node.place.rest_of_line();
        const size_t hash = line.find('#');
        if (hash == std::string::npos || line.substr(hash + 1, 1) == " ") {
            return {node.place, fmt::format("'{}' has no value; it must be {}", name, expected)};
        }
        SourceLocation place = node.place;
        place.offset += static_cast<int>(hash);
        place.column += static_cast<int>(hash);
        return {place, fmt::format("'{}' has no value, because '#' starts a comment", name),
                fmt::format("put it in quotes: \"{}\"", line.substr(hash, line.find(' ', hash) - hash))};
    }
    std::string found = fmt::format("'{:.60}'", node.text);
    if (node.is_list()) found = fmt::format("a list of {}", node.items().size());
    if (node.is_map()) found = "a map";
    std::string hint = node.entry("keys") != nullptr ? "it does not take keyframes" : "";
    if (node.text.contains(':')) hint = "a key needs a space after its ':'";
    return {node.place, fmt::format("'{}' must be {}, but is {}", name, expected, found), hint};
}

std::string range_text(const Parameter& parameter) {
    const double low = parameter.low;
    if (low <= -max_magnitude) return "";
    if (parameter.high >= max_magnitude) {
        return parameter.open ? fmt::format("above {}", low) : fmt::format("{} or more", low);
    }
    return parameter.open ? fmt::format("above {} and below {}", low, parameter.high)
                          : fmt::format("between {} and {}", low, parameter.high);
}

bool is_in_range(double value, const Parameter& parameter) {
    if (value < parameter.low || value > parameter.high) return false;
    const auto stored = static_cast<float>(value);
    return !parameter.open || (stored != parameter.low && stored != parameter.high);
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const std::optional<double> value = parse_number<double>(text);
    if (!value || !std::isfinite(*value)) return {};
    return *value + 0.0;  // -0 becomes 0
}

void read_value(const Node& node, const Parameter& parameter, double& out) {
    const std::string_view expected = parameter.is_whole ? "a whole number" : "a finite number";
    const auto number = to_number(scalar_text(node, parameter.name, expected));
    if (!number || (parameter.is_whole && *number != std::floor(*number))) {
        throw with_hint(mismatch(node, parameter.name, expected), number_hint(node.text));
    }
    if (!is_in_range(*number, parameter)) {
        const bool own_bound =
            *number <= parameter.low ? parameter.low > -max_magnitude : parameter.high < max_magnitude;
        throw Diagnostic{
            node.place,
            fmt::format("'{}' must be {}, but is {:.60}", parameter.name,
                        own_bound ? range_text(parameter) : fmt::format("within {} of 0", parameter.high), node.text)};
    }
    out = *number;
}

void read_value(const Node& node, const Parameter& parameter, float& out) {
    double number = 0;
    if (!parameter.when_true.empty() && node.is_scalar() && !to_number(node.text)) {
        bool on = false;
        read_value(node, parameter, on);
        number = on ? to_number(parameter.when_true).value_or(1) : 0;
    } else {
        read_value(node, parameter, number);
    }
    out = static_cast<float>(number);
}

void read_value(const Node& node, const Parameter& parameter, int& out) {
    double number = 0;
    read_value(node, parameter.whole(), number);
    out = static_cast<int>(number);
}

void read_value(const Node& node, const Parameter& parameter, bool& out) {
    const std::string word = normalized_key(node.is_scalar() ? node.text : "");
    out = word == "true" || word == "yes" || word == "on";
    if (out || word == "false" || word == "no" || word == "off") return;
    throw mismatch(node, parameter.name, parameter.when_true.empty() ? "true or false" : "a number, true or false");
}

void read_value(const Node& node, const Parameter& parameter, std::string& out) {
    out = scalar_text(node, parameter.name, "text");
}

void read_value(const Node& node, const Parameter& parameter, uint64_t& bytes) {
    try {
        bytes = parse_byte_size(scalar_text(node, parameter.name, "a size such as 3MB"));
    } catch (const InputError& error) {
        throw Diagnostic{node.place, error.what()};
    }
}

void read_value(const Node& node, const Parameter& parameter, FrameList& out) {
    std::string text;
    for (const Node& item : node.is_list() ? node.items() : std::vector{node}) {
        text.append(text.empty() ? "" : ",").append(scalar_text(item, parameter.name, "frames such as 1-60"));
    }
    try {
        out = parse_frames(text);
    } catch (const InputError& error) {
        throw Diagnostic{node.place, error.what()};
    }
}

void read_value(const Node& node, const Parameter& parameter, vec2& out) { read_vector(node, parameter, out); }
void read_value(const Node& node, const Parameter& parameter, vec3& out) { read_vector(node, parameter, out); }
void read_value(const Node& node, const Parameter& parameter, vec4& out) { read_vector(node, parameter, out); }

void read_value(const Node& node, const Parameter& parameter, ivec2& out) {
    const size_t cross = node.text.find_first_of("xX");
    if (cross == std::string::npos || cross == 0) return read_vector(node, parameter, out);
    read_value(Node(Node::Kind::scalar, node.place, node.text.substr(0, cross)), parameter, out.x);
    read_value(Node(Node::Kind::scalar, node.place, node.text.substr(cross + 1)), parameter, out.y);
}

void read_value(const Node& node, const Parameter& parameter, Color& out) {
    if (const Node* linear = node.entry("linear"); linear != nullptr && node.items().size() == 1) {
        const vec4 channels = listed_channels(*linear, parameter.name);
        out = {channels};
        if (linear->items().size() == 4) read_value(linear->items()[3], Parameter("alpha", "").unit(), out.alpha);
        return;
    }
    const vec4 channels = srgb_channels(node, parameter.name);
    out = {srgb_to_linear(vec3(channels)), channels.a};
}

size_t read_choice(const Node& node, std::string_view name, const std::vector<std::string>& choices) {
    for (size_t i = 0; node.is_scalar() && i < choices.size(); ++i) {
        if (same_name(choices[i], node.text)) return i;
    }
    std::string expected = choices.front();
    for (size_t i = 1; i < choices.size(); ++i) expected += (i + 1 < choices.size() ? ", " : " or ") + choices[i];
    const bool is_near = node.is_scalar() && !nearest_name(node.text, choices).empty();
    throw with_hint(mismatch(node, name, expected), is_near ? suggestion(node.text, choices) : "");
}

Path read_path(const Node& node, std::string_view name) {
    std::string text = scalar_text(node, name, "a path");
    if (text.empty() || text.contains('\0')) throw mismatch(node, name, "a path");
    const auto is_control = [](unsigned char c) { return c < ' '; };
    const auto located = [&] { return tidied(node.place.source->folder / text); };
    // Backslashes and control characters come from a path typed for Windows, unless it cannot be one.
    if (std::ranges::any_of(text, is_control) || text.contains('\\')) {
        if (is_file(located()) || (text.starts_with('/') && !is_file(with_slashes(text)))) return located();
    }
    if (std::ranges::any_of(text, is_control)) {
        throw Diagnostic{node.place, "this path holds a control character, which '\\' makes within double quotes",
                         "use single quotes, or write it with '/'"};
    }
    text = with_slashes(text);
    if (text.size() > 2 && text.substr(1, 2) == ":/") {
        throw Diagnostic{node.place, "this path names a Windows drive", "write it relative to this file"};
    }
    return located();
}

Path read_input_path(const Node& node, std::string_view name) {
    const bool is_resource = node.text.starts_with(resource_scheme);
    Path file = is_resource ? resolve_resource(node.text, node.place.source->folder) : read_path(node, name);
    std::error_code error;
    const auto status = status_of(file, error);
    if (is_regular_file(status)) return file;
    if (exists(status)) throw Diagnostic{node.place, fmt::format("{} is not a file", file.string())};
    throw Diagnostic{node.place, fmt::format("cannot read {}: {}", file.string(), error.message()),
                     missing_file_hint(file)};
}

bool is_shader_file(const Path& file) { return extension_of(file) == ".gdshader" || extension_of(file) == ".shader"; }
bool is_godot_resource(const Path& file) { return extension_of(file) == ".tres"; }

bool is_image_file(const Path& file) {
    return !file.empty() && !is_godot_resource(file) && extension_of(file) != ".res";
}

bool is_preset_file(const Path& file) {
    return extension_of(file) == ".yaml" || extension_of(file) == ".yml" || is_godot_resource(file) ||
           is_shader_file(file);
}

}  // namespace hoarfrost::inline scene::reading
