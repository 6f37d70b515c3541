#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "assets/checks.h"

// Reading a glTF's JSON. An absent member is null, and so are its members in turn.
namespace hoarfrost::inline assets::gltf {

using Json = nlohmann::json;

const Json& member(const Json& object, std::string_view key);
const Json& required(const Json& object, std::string_view key);
inline const Json& extension(const Json& object, std::string_view name) {
    return member(member(object, "extensions"), name);
}

// Empty if absent.
const Json& list(const Json& object, std::string_view key);
const std::string& text(const Json& value);

// An index or a code, which glTF lets a file write as 1.0.
int integer(const Json& value, int otherwise = -1);
// A count, offset or length; 0 if absent.
size_t amount(const Json& value);
float number(const Json& value, float otherwise);
bool flag(const Json& value, bool otherwise = false);

template <class Vector>
Vector numbers(const Json& array, Vector otherwise) {
    if (!array.is_array() || array.empty()) return otherwise;
    if (std::ssize(array) != Vector::length()) refuse("expected {} numbers, not {}", Vector::length(), array.size());
    for (int i = 0; i < Vector::length(); ++i) otherwise[i] = number(array[i], 0);
    return otherwise;
}

}  // namespace hoarfrost::inline assets::gltf
