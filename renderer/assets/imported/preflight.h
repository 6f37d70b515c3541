#pragma once

#include <string>
#include <string_view>

namespace hoarfrost::imported {

// Refuses files that Assimp would read in part, or allocate too much for, without a word. Mends harmless things
// that it trips on. `extension` is in lower case.
void preflight(std::string& bytes, const std::string& extension);

std::string_view trimmed(std::string_view text);

// Removes the first word or line from `text`, and returns it.
std::string_view take_word(std::string_view& text);
std::string_view take_line(std::string_view& text);

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

}  // namespace hoarfrost::imported
