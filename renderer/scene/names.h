#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hoarfrost::inline scene {

// In lower case and without '_' and '-': the form in which keys and choices are compared.
std::string normalized_key(std::string_view name);

bool same_name(std::string_view first, std::string_view second);

// The candidate that `name` is most likely a slip for, or "" if none is close.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

// "did you mean 'x'?", or else a list of the candidates.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace hoarfrost::inline scene
