#include "output/stamp.h"

#include <xxhash.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <fmt/format.h>

namespace hoarfrost::inline output {
namespace {

// The marker, then in hexadecimal the checksum, the file's length and the provenance's length, then the provenance.
constexpr std::string_view marker = "hoarfrost-frame:";
constexpr size_t checksum_at = marker.size();
constexpr size_t file_length_at = checksum_at + 16;
constexpr size_t provenance_length_at = file_length_at + 12;
constexpr size_t provenance_at = provenance_length_at + 4;

size_t hex_field(std::string_view stamp, size_t from, size_t to) {
    size_t value = 0;
    std::from_chars(stamp.data() + from, stamp.data() + to, value, 16);
    return value;
}

// The stamp within the file's bytes, or nothing.
std::string_view find_stamp(std::string_view bytes) {
    // In an EXR, users' names come first, but they hold no zero byte.
    const size_t from = bytes.starts_with("v/1\x01") ? bytes.find(fmt::format("{}{}string", stamp_key, '\0')) : 0;
    const size_t start = bytes.find(marker, from);
    if (start == std::string_view::npos || start + provenance_at > bytes.size()) return {};
    bytes.remove_prefix(start);
    return bytes.substr(0, provenance_at + hex_field(bytes, provenance_length_at, provenance_at));
}

// The CRC that must follow the stamp in a PNG; nothing in other formats.
std::string chunk_crc(std::string_view bytes, std::string_view stamp) {
    const size_t lead = std::string_view("tEXt").size() + stamp_key.size() + 1;
    if (!bytes.starts_with("\x89PNG") || stamp.data() - bytes.data() < static_cast<ptrdiff_t>(lead)) return {};
    const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(stamp.data() - lead), lead + stamp.size());
    return big_endian(crc);
}

// Of everything but the checksum itself and the CRC that depends on it.
uint64_t checksum(std::string_view bytes, std::string_view stamp) {
    const auto start = static_cast<size_t>(stamp.data() - bytes.data());
    const size_t end = std::min(bytes.size(), start + stamp.size() + chunk_crc(bytes, stamp).size());
    uint64_t hash = 0;
    for (const std::string_view part : {bytes.substr(0, start), stamp.substr(file_length_at), bytes.substr(end)}) {
        hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
    }
    return hash;
}

}  // namespace

std::string big_endian(uint64_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string blank_stamp(const Provenance& provenance) {
    const std::string text = fmt::format("{}/{}/{}", provenance.fingerprint, provenance.shot, provenance.source);
    return fmt::format("{}{:028x}{:04x}{}", marker, 0, text.size(), text);
}

bool seal(std::string& bytes) {
    const std::string_view stamp = find_stamp(bytes);
    if (stamp.empty()) return false;
    const auto fill = [&, start = stamp.data() - bytes.data()](size_t at, const std::string& text) {
        text.copy(bytes.data() + start + at, text.size());
    };
    fill(file_length_at, fmt::format("{:012x}", bytes.size()));
    fill(checksum_at, fmt::format("{:016x}", checksum(bytes, stamp)));
    fill(stamp.size(), chunk_crc(bytes, stamp));
    return true;
}

void restamp(std::string& bytes, const Provenance& provenance) {
    const std::string_view stamp = find_stamp(bytes);
    blank_stamp(provenance).copy(bytes.data() + (stamp.data() - bytes.data()), stamp.size());
    seal(bytes);
}

Stamp read_stamp(std::string_view bytes) {
    using enum Stamp::State;
    const std::string_view stamp = find_stamp(bytes);
    if (stamp.empty()) return {};
    std::string_view text = stamp.substr(provenance_at);
    const auto take_field = [&] {
        std::string field(text.substr(0, text.find('/')));
        text.remove_prefix(std::min(field.size() + 1, text.size()));
        return field;
    };
    const Provenance provenance{take_field(), take_field(), take_field()};

    const size_t length = hex_field(stamp, file_length_at, provenance_length_at);
    if (bytes.size() != length) return {bytes.size() < length ? shortened : lengthened, provenance};
    const size_t stamp_end = static_cast<size_t>(stamp.data() - bytes.data()) + stamp.size();
    const bool sound = checksum(bytes, stamp) == hex_field(stamp, checksum_at, file_length_at) &&
                       bytes.substr(stamp_end).starts_with(chunk_crc(bytes, stamp));
    return {sound ? intact : altered, provenance};
}

}  // namespace hoarfrost::inline output
