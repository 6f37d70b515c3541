#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/path.h"

namespace hoarfrost::inline core {

// Ascending, without repeats.
using FrameList = std::vector<int>;

inline constexpr int max_frame_count = 100'000;
inline constexpr int max_frame_number = 10'000'000;  // either side of zero

// Reads "7", "1-60", "1..60", "1-60x2", "1,5,10-20". Throws InputError.
FrameList parse_frames(std::string_view text);

// A short text that parse_frames reads back.
std::string format_frames(const FrameList& frames);

// Up to `most` of them, from the first to the last.
FrameList spread_evenly(const FrameList& frames, size_t most);

// Whether the file name holds a frame number: "####", "%04d" or "$F4". Of several, the longest (then the last) counts.
// Folders are always taken literally.
bool has_frame_number(const Path& pattern);

Path frame_path(const Path& pattern, int frame);

// Text for a pattern's file name that frame_path gives back as it is: '#', '%' and '$' gain a backslash.
std::string escape_pattern(std::string_view literal);

// The file name on either side of the frame number, without escapes.
struct PatternParts {
    std::string before;
    std::string after;
    int digits = 0;  // 0 when there is no number, and `before` is the whole name
};
PatternParts split_pattern(const Path& pattern);

}  // namespace hoarfrost::inline core
