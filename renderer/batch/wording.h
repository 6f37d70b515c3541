#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/files.h"

namespace hoarfrost {

// Relative to the working folder if it lies within it.
std::string shown(const Path& file);

// "2.9 MB"
std::string shown_bytes(uint64_t bytes);

// "4.2 s", "3 min 05 s", "2 h 10 min"
std::string shown_time(double seconds);

// "1 frame", "2 frames"
std::string counted(size_t count, std::string_view noun);

// Writes to stderr. A reader that has gone away is no reason to stop rendering, so failure is ignored.
void say(const std::string& text);

}  // namespace hoarfrost
