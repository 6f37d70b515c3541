#include <algorithm>

#include <fmt/format.h>

#include "effects/shader/uniforms/uniforms.h"
#include "scene/reading/godot_file.h"
#include "scene/reading/values.h"

namespace hoarfrost::gdshader {
namespace {

using reading::Node;

uint32_t bits_for(double number, Type::Scalar scalar) {
    if (scalar == Type::Scalar::real) return std::bit_cast<uint32_t>(static_cast<float>(number));
    return static_cast<uint32_t>(std::llround(std::clamp(number, -5e9, 5e9)));
}

// Of one element, such as 3 for vec3 and 16 for mat4.
size_t components_of(const Variable& uniform) {
    const std::string& type = uniform.type.text;
    const size_t side = type.back() >= '2' && type.back() <= '4' ? type.back() - '0' : 1;
    return type.starts_with("mat") ? side * side : side;
}

// A Godot value as the uniform's numbers.
std::vector<double> converted(const Node& value, const Variable& uniform) {
    const size_t components = components_of(uniform);
    std::vector<double> numbers;
    if (value.is_list() && (value.text.empty() || value.text.starts_with("Array"))) {
        for (const Node& item : value.items()) {
            numbers.append_range(converted(item, uniform));
        }
        return numbers;
    }
    std::vector<double> given = godot_numbers(value);
    if (value.text.contains("Color")) {
        for (size_t i = 0; i < given.size(); ++i) {
            // Godot leaves a project's global colours as they are.
            const bool decodes = i % 4 < 3 && !uniform.has("color_conversion_disabled") && !uniform.is_global;
            if (i % 4 < components)
                numbers.push_back(decodes ? srgb_to_linear(static_cast<float>(given[i])) : given[i]);
        }
        return numbers;
    }
    if (uniform.type.text.starts_with("bvec") && given.size() == 1) {
        for (size_t i = 0; i < components; ++i) numbers.push_back(bits_for(given[0], Type::Scalar::natural) >> i & 1);
        return numbers;
    }
    // A basis is written by rows, and a transform has its origin after that.
    if ((value.text == "Basis" && given.size() == 9) || (value.text.starts_with("Transform") && given.size() == 12)) {
        for (size_t column = 0, side = components == 16 ? 4 : 3; column < side; ++column) {
            for (size_t row = 0; row < 3; ++row)
                numbers.push_back(column < 3 ? given[3 * row + column] : given.size() > 9 ? given[9 + row] : 0);
            if (side == 4) numbers.push_back(column == 3 ? 1 : 0);
        }
        return numbers;
    }
    return given;
}

template <class T>
Track track_of(const Node& node, const Parameter& parameter, reading::Report& report) {
    Animated<T> track;
    reading::read_track(node, parameter, report, track);
    return track;
}

// For a number, a switch, a vector or a colour.
Track read_element(const Node& node, const Variable& uniform, bool is_keyed, reading::Report& report) {
    const std::string& type = uniform.type.text;
    Parameter parameter = Parameter(uniform.name.text, "").or_one_number();
    if (type.starts_with("i") || type.starts_with("u")) parameter = parameter.whole();
    const size_t components = components_of(uniform);
    if (type == "bool") return track_of<bool>(node, parameter, report);
    const bool looks_like_color = !is_keyed && reading::is_marked_color(node);
    if (components >= 3 && (uniform.is_color() || looks_like_color)) return track_of<Color>(node, parameter, report);
    return components == 1   ? track_of<float>(node, parameter, report)
           : components == 2 ? track_of<vec2>(node, parameter, report)
           : components == 3 ? track_of<vec3>(node, parameter, report)
                             : track_of<vec4>(node, parameter, report);
}

// A value without keys. Whole numbers keep all their digits.
void add_numbers(const Node& node, const Variable& uniform, reading::Report& report, std::vector<double>& numbers) {
    const std::string &name = uniform.name.text, &type = uniform.type.text;
    if (node.entry("keys") != nullptr) throw reading::mismatch(node, name, "a fixed value");
    const size_t components = components_of(uniform), before = numbers.size();
    if (type.starts_with("mat") || type.starts_with("bvec")) {
        for (const Node& column : reading::items_of(node)) {
            for (const Node& item : reading::items_of(column)) {
                bool truth = false;
                if (type[0] == 'b') reading::read_value(item, Parameter(name, ""), truth);
                numbers.push_back(truth ? 1 : 0);
                if (type[0] != 'b') reading::read_value(item, Parameter(name, ""), numbers.back());
            }
        }
        if (numbers.size() - before == components) return;
        throw reading::mismatch(node, name,
                                fmt::format("{} values{}", components, type[0] == 'm' ? ", column by column" : ""));
    }
    if (type == "int" || type == "uint")
        return reading::read_value(
            node,
            Parameter(name, "").whole().within(type == "int" ? INT32_MIN : 0, type == "int" ? INT32_MAX : UINT32_MAX),
            numbers.emplace_back());
    const vec4 value = value_at(read_element(node, uniform, false, report), 0);
    numbers.insert(numbers.end(), &value.x, &value.x + components);
}

}  // namespace

vec4 value_at(const Track& track, double frame) {
    vec4 value(0);
    std::visit([&](const auto& own) { std::ranges::copy(parts(own.at(frame)), &value.x); }, track);
    return value;
}

void read_uniform(const Variable& uniform, const GivenValue& given, reading::Report& report, UniformValue& value) {
    const size_t components = components_of(uniform);
    for (size_t i = 0; uniform.is_color() && value.scalar == Type::Scalar::real && i < value.bits.size(); ++i) {
        const float encoded = std::bit_cast<float>(value.bits[i]);
        value.bits[i] = std::bit_cast<uint32_t>(i % components < 3        ? srgb_to_linear(encoded)
                                                : uniform.initial.empty() ? 1
                                                                          : encoded);
    }
    if (uniform.type.text.starts_with("mat") && uniform.initial.empty()) {
        const size_t diagonal_step = uniform.type.text.back() - '0' + 1;
        for (size_t i = 0; i < value.bits.size(); ++i)
            value.bits[i] = bits_for(i % components % diagonal_step == 0 ? 1 : 0, value.scalar);
    }
    if (given.node == nullptr) return;
    const Node& node = *given.node;
    std::vector<double> numbers;
    if (given.is_from_godot) {
        numbers = converted(node, uniform);
    } else if (const Node* model = node.find("model");
               model != nullptr && uniform.type == "mat4" && uniform.array.empty()) {
        reading::read_choice(*model, "model", {"transform"});
        value.is_model_matrix = true;
    } else if (!uniform.array.empty()) {
        const size_t count = value.bits.size() / components;
        if (!node.is_list() || node.items().size() > count)
            throw reading::mismatch(node, value.name, fmt::format("a list of up to {} values", count));
        for (const Node& item : node.items()) add_numbers(item, uniform, report, numbers);
    } else if (node.is_map() && node.entry("linear") == nullptr && !uniform.type.text.starts_with("mat") &&
               !uniform.type.text.starts_with("bvec")) {
        value.track = read_element(node, uniform, true, report);
    } else {
        add_numbers(node, uniform, report, numbers);
    }
    for (size_t i = 0; i < std::min(numbers.size(), value.bits.size()); ++i)
        value.bits[i] = bits_for(numbers[i], value.scalar);
}

}  // namespace hoarfrost::gdshader
