#include "core/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace hoarfrost::inline core {

std::string hash_text(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void Hash::add_bytes(std::string_view bytes) { value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_); }

std::string Hash::hex() const { return fmt::format("{:016x}", value_); }

}  // namespace hoarfrost::inline core
