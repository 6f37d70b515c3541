#include "assets/gltf/values.h"

#include <algorithm>
#include <climits>

namespace hoarfrost::inline assets::gltf {
namespace {

double whole_number(const Json& value, double least, double most) {
    const double found = value.is_number() ? value.get<double>() : 0.5;
    if (found != std::trunc(found) || found < least || found > most) {
        refuse("not valid glTF: {} is not an index or a size",
               value.dump(-1, ' ', false, Json::error_handler_t::replace).substr(0, 40));
    }
    return found;
}

}  // namespace

const Json& member(const Json& object, std::string_view key) {
    static const Json absent;
    const auto found = object.find(key);
    return found == object.end() ? absent : *found;
}

const Json& required(const Json& object, std::string_view key) {
    const Json& value = member(object, key);
    if (value.is_null()) refuse("not valid glTF: '{}' is missing", key);
    return value;
}

const Json& list(const Json& object, std::string_view key) {
    const Json& value = member(object, key);
    if (!value.is_null() && !value.is_array()) refuse("not valid glTF: '{}' is not a list", key);
    return value;
}

const std::string& text(const Json& value) {
    static const std::string absent;
    return value.is_string() ? value.get_ref<const std::string&>() : absent;
}

int integer(const Json& value, int otherwise) {
    return value.is_null() ? otherwise : static_cast<int>(whole_number(value, INT_MIN, INT_MAX));
}

size_t amount(const Json& value) {
    return value.is_null() ? 0 : static_cast<size_t>(std::min(whole_number(value, 0, infinity), 1e19));
}

float number(const Json& value, float otherwise) {
    constexpr double largest = 1e38;
    return value.is_number() ? static_cast<float>(std::clamp(value.get<double>(), -largest, largest)) : otherwise;
}

// An animation channel gives its flags as numbers.
bool flag(const Json& value, bool otherwise) {
    return value.is_boolean() ? value.get<bool>() : number(value, otherwise ? 1 : 0) != 0;
}

}  // namespace hoarfrost::inline assets::gltf
