#include "core/text.h"

#include <algorithm>
#include <cctype>

namespace hoarfrost::inline core {

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string extension_of(const Path& file) { return lower_case(file.extension().string()); }

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks{" \t\r\n\0", 5};
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string with_thousands(size_t number) {
    std::string text = std::to_string(number);
    for (auto end = std::ssize(text) - 3; end > 0; end -= 3) text.insert(text.begin() + end, ',');
    return text;
}

std::string_view take_word(std::string_view& text) {
    const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    const std::string_view::iterator start = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(start, std::find_if(start, text.end(), is_blank));
    text = {word.end(), text.end()};
    return word;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return trimmed(line);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = text.find(from); at != text.npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
    }
    return value;
}

}  // namespace hoarfrost::inline core
