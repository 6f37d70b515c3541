#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hoarfrost::inline batch {

// "2.9 MB"
std::string display_bytes(uint64_t bytes);

// "4.2 s", "3 min 05 s", "2 h 10 min"
std::string display_time(double seconds);

// "1 frame", "2 frames"
std::string counted(size_t count, std::string_view noun);

}  // namespace hoarfrost::inline batch
