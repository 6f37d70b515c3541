#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/math.h"

namespace hoarfrost::imported {

// What a file holds that Assimp misreads.
struct Findings {
    std::vector<vec2> corner_uvs;  // of each corner of each face, in order
};

// Refuses files that Assimp would read in part, or allocate too much for, without a word. Mends harmless things
// that it trips on.
Findings preflight(std::string& bytes, const Path& file);

Findings scan_ply(std::string_view data);
std::string tidied_obj(std::string_view text, const Path& file);

size_t declared_count(std::string_view word);
size_t unsigned_from(std::string_view bytes, bool big_endian);

std::string_view trimmed(std::string_view text);

// Removes the first word or line from `text`, and returns it.
std::string_view take_word(std::string_view& text);
std::string_view take_line(std::string_view& text);

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

}  // namespace hoarfrost::imported
