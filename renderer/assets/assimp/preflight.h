#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/math.h"
#include "platform/files.h"

namespace hoarfrost::inline assets::assimp {

// What a file holds that Assimp misreads.
struct Findings {
    std::vector<vec2> corner_uvs;  // of each corner of each face, in order
};

// Refuses files that Assimp would read in part, or allocate too much for, without a word. Mends harmless things
// that it trips on.
Findings preflight(std::string& bytes, const Path& file);

Findings scan_ply(std::string_view data);
std::string tidied_obj(std::string_view text, const Path& file);

}  // namespace hoarfrost::inline assets::assimp
