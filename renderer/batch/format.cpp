#include "batch/format.h"

#include <cmath>

#include <fmt/format.h>

namespace hoarfrost::inline batch {

std::string display_bytes(uint64_t bytes) {
    if (bytes < 1'000'000) return fmt::format("{:.1f} kB", bytes / 1e3);
    return bytes < 1'000'000'000 ? fmt::format("{:.2f} MB", bytes / 1e6) : fmt::format("{:.2f} GB", bytes / 1e9);
}

std::string display_time(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) return fmt::format("{:.1f} s", seconds);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace hoarfrost::inline batch
