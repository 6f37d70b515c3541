#pragma once

#include <string>

namespace hoarfrost::inline platform {

// As a shell matches *, ? and [...], but in any case.
bool matches_wildcards(const std::string& text, const std::string& pattern);

}  // namespace hoarfrost::inline platform
