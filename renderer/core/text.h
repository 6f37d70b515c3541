#pragma once

#include <string>
#include <string_view>

#include "core/path.h"

namespace hoarfrost::inline core {

// Of ASCII letters alone.
std::string lower_case(std::string text);

// In lower case, with its dot.
std::string extension_of(const Path& file);
std::string_view trimmed(std::string_view text);

// Such as "12,345".
std::string with_thousands(size_t number);

// Removes the first word or line from `text`, and returns it.
std::string_view take_word(std::string_view& text);
std::string_view take_line(std::string_view& text);

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

}  // namespace hoarfrost::inline core
