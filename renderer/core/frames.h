#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"

namespace hoarfrost {

// Ascending, without repeats.
using FrameList = std::vector<int>;

// Reads "7", "1-60", "1..60", "1-60x2", "1,5,10-20". Throws InputError.
FrameList parse_frames(std::string_view text);

// A short text that parse_frames reads back.
std::string format_frames(const FrameList& frames);

// Whether the path holds a frame number: "####", "%04d" or "$F4".
bool has_frame_number(const Path& pattern);

Path frame_path(const Path& pattern, int frame);

}  // namespace hoarfrost
