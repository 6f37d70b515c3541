#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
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

// With every `from`, which may not be empty, replaced.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

// Nothing unless all of the text is the number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

// Of up to 8 bytes.
uint64_t unsigned_from(std::string_view bytes, bool big_endian);

// In UTF-8.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

}  // namespace hoarfrost::inline core
