#include "post/cryptomatte.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/parallel.h"

namespace hoarfrost::inline post {
namespace {

constexpr size_t ranks = 6;

// The hash as the bits of a float that is neither denormal, infinite nor NaN.
uint32_t matte_id(std::string_view name) {
    const uint32_t hash = murmur_hash(name);
    const uint32_t exponent = (hash >> 23) & 255;
    return exponent == 0 || exponent == 255 ? hash ^ (1U << 23) : hash;
}

}  // namespace

uint32_t murmur_hash(std::string_view text) {
    uint32_t hash = 0;
    for (size_t at = 0; at < text.size(); at += 4) {
        const std::string_view bytes = text.substr(at, 4);
        uint32_t word = 0;
        for (size_t i = 0; i < bytes.size(); ++i) word |= uint32_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
        hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
        if (bytes.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
    }
    hash ^= static_cast<uint32_t>(text.size());
    hash = (hash ^ (hash >> 16)) * 0x85ebca6bU;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
    return hash ^ (hash >> 16);
}

PassImage cryptomatte(const Grid<Mattes>& mattes, const std::string& layer, const std::vector<std::string>& names) {
    PassImage pass{.values = std::vector<float>(mattes.pixels.size() * 2 * ranks), .is_data = true};
    for (size_t channel = 0; channel < 2 * ranks; ++channel) {
        pass.channels.push_back(fmt::format("{}{:02}.{}", layer, channel / 4, "RGBA"[channel % 4]));
    }
    std::vector<float> ids;
    nlohmann::json manifest = nlohmann::json::object();
    for (const std::string& name : names) {
        ids.push_back(std::bit_cast<float>(matte_id(name)));
        manifest[name] = fmt::format("{:08x}", matte_id(name));
    }
    const std::string key = "cryptomatte/" + fmt::format("{:08x}", matte_id(layer)).substr(0, 7);
    pass.attributes = {{key + "/name", layer},
                       {key + "/hash", "MurmurHash3_32"},
                       {key + "/conversion", "uint32_to_float32"},
                       {key + "/manifest", manifest.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)}};

    for_each_pixel(mattes, [&](int x, int y) {
        const Mattes& seen = mattes.at(x, y);
        std::array<std::pair<float, float>, Mattes::capacity> ranked{};  // coverage, id
        for (int i = 0; i < Mattes::capacity && seen.samples[i] > 0; ++i) {
            const float id = ids[seen.ids[i]];
            auto& entry =
                *std::ranges::find_if(ranked, [&](auto other) { return other.second == id || other.first == 0; });
            entry = {entry.first + seen.samples[i] / seen.total_samples, id};
        }
        std::ranges::sort(ranked, std::greater());
        float* values = &pass.values[(static_cast<size_t>(y) * mattes.width + x) * 2 * ranks];
        for (size_t rank = 0; rank < ranks; ++rank) std::tie(values[2 * rank + 1], values[2 * rank]) = ranked[rank];
    });
    return pass;
}

}  // namespace hoarfrost::inline post
