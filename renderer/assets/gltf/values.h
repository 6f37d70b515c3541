#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include <tiny_gltf.h>

#include "assets/checks.h"

// Reading tinygltf's untyped values. An absent member is a null value, whose members are absent in turn.
namespace hoarfrost::gltf {

using tinygltf::Value;

inline const Value& member(const tinygltf::ExtensionMap& members, std::string_view key) {
    static const Value absent;
    const auto found = members.find(std::string(key));
    return found == members.end() ? absent : found->second;
}

inline const Value& member(const Value& object, std::string_view key) {
    return member(object.Get<Value::Object>(), key);
}

inline const Value::Array& elements(const Value& array) { return array.Get<Value::Array>(); }
inline const std::string& text(const Value& string) { return string.Get<std::string>(); }
inline int integer(const Value& value, int otherwise = -1) { return value.IsInt() ? value.Get<int>() : otherwise; }

inline float to_float(double value) {
    constexpr double largest = 1e38;
    return static_cast<float>(std::clamp(value, -largest, largest));
}

inline float number(const Value& value, float otherwise) {
    return value.IsNumber() ? to_float(value.GetNumberAsDouble()) : otherwise;
}

template <class Vector>
Vector numbers(const std::vector<double>& values, Vector otherwise) {
    if (values.empty()) return otherwise;
    if (std::ssize(values) != Vector::length()) refuse("expected {} numbers, not {}", Vector::length(), values.size());
    for (int i = 0; i < Vector::length(); ++i) otherwise[i] = to_float(values[i]);
    return otherwise;
}

template <class Vector>
Vector numbers(const Value& array, Vector otherwise) {
    std::vector<double> values;
    for (const Value& element : elements(array)) values.push_back(number(element, 0));
    return numbers(values, otherwise);
}

}  // namespace hoarfrost::gltf
