#include "batch/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace hoarfrost {

std::string hash_text(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_file(const Path& file) { return hash_text(read_file(file)); }

}  // namespace hoarfrost
