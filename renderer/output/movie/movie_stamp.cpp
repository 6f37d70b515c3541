#include "output/movie/movie_stamp.h"

#include <algorithm>

#include "image/container.h"

namespace hoarfrost::inline output {
namespace {

using namespace std::string_literals;

std::string little_endian(uint64_t value) {
    std::string bytes = big_endian(value);
    std::ranges::reverse(bytes);
    return bytes;
}

// A comment extension, after the one that makes it loop.
void add_to_gif(std::string& bytes, const std::string& stamp) {
    constexpr std::string_view loop = "NETSCAPE2.0\x03\x01";
    bytes.insert(bytes.find(loop) + loop.size() + 3, "\x21\xfe"s + static_cast<char>(stamp.size()) + stamp + '\0');
}

// A text chunk after IHDR. Sealing fills in its CRC.
void add_to_apng(std::string& bytes, const std::string& stamp) {
    constexpr size_t header_end = 33;
    const std::string text = std::string(stamp_key) + '\0' + stamp;
    bytes.insert(header_end, big_endian(text.size()) + "tEXt" + text + big_endian(0));
}

// A chunk of our own, after VP8X. The simple format, which one frame may get, must begin with its picture.
void add_to_webp(std::string& bytes, const std::string& stamp) {
    constexpr size_t header_end = 30;
    bytes.insert(bytes.substr(12, 4) == "VP8X" ? header_end : bytes.size(),
                 "HFST" + little_endian(stamp.size()) + stamp + std::string(stamp.size() % 2, '\0'));
    bytes.replace(4, 4, little_endian(bytes.size() - 8));
}

}  // namespace

bool stamp_movie(Format format, std::string& bytes, const Provenance& provenance) {
    constexpr size_t longest_header = 33;
    if (bytes.size() < longest_header || is_cut_short(bytes)) return false;
    if (format == Format::gif) add_to_gif(bytes, blank_stamp(provenance));
    if (format == Format::apng) add_to_apng(bytes, blank_stamp(provenance));
    if (format == Format::webp) add_to_webp(bytes, blank_stamp(provenance));
    return seal(bytes);
}

}  // namespace hoarfrost::inline output
