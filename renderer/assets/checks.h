#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <fmt/format.h>

#include "assets/limits.h"
#include "core/error.h"
#include "core/math.h"

namespace hoarfrost::inline assets {

// Whether every number of a vector or matrix is finite and below max_coordinate.
template <class Numbers>
bool in_range(const Numbers& numbers) {
    if constexpr (std::is_same_v<Numbers, float>) {
        return std::abs(numbers) < max_coordinate;
    } else {
        bool all = true;
        for (int i = 0; i < Numbers::length(); ++i) all &= in_range(numbers[i]);
        return all;
    }
}

// Throws the cause. Callers further up put the names of the part and the file in front, with naming_errors.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    throw InputError(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

template <class Action>
auto naming_errors(const std::string& name, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        refuse("{}: {}", name, error.what());
    }
}

// list[index], for an index that came from a file.
template <class List>
auto& item(List& list, long long index, const char* kind) {
    if (index < 0 || static_cast<size_t>(index) >= list.size()) {
        refuse("{} index {} is out of range (there are {})", kind, index, list.size());
    }
    return list[static_cast<size_t>(index)];
}

}  // namespace hoarfrost::inline assets
