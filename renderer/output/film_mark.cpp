#include "output/film_mark.h"

#include <zlib.h>

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "core/error.h"

namespace hoarfrost {
namespace {

using namespace std::string_literals;

constexpr std::string_view png_end{"\0\0\0\0IEND\xae\x42\x60\x82", 12};

std::string big_endian(uint64_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string little_endian(uint64_t value) {
    std::string bytes = big_endian(value);
    std::ranges::reverse(bytes);
    return bytes;
}

// Whether the file may be one of ours that was cut short before its mark.
bool is_torn(std::string_view head, std::string_view tail, uint64_t size) {
    if (head.starts_with("\x89PNG")) return tail.find(png_end) == std::string_view::npos;
    if (head.starts_with("RIFF") && size >= 8) {
        uint64_t declared = 0;
        for (int i = 7; i >= 4; --i) declared = declared << 8 | static_cast<uint8_t>(head[i]);
        return declared + 8 > size;
    }
    // The other formats hold the mark before their first picture.
    if (size > head.size()) return false;
    if (head.starts_with("GIF8")) return !head.ends_with("\0;"s);
    if (head.starts_with("\x1a\x45\xdf\xa3")) return head.find("\x1f\x43\xb6\x75") == head.npos;  // a WebM's Cluster
    return head.find("ftyp") == 4 && head.find("mdat") == head.npos;
}

}  // namespace

std::string gif_mark() { return "\x21\xfe"s + static_cast<char>(film_mark.size()) + std::string(film_mark) + '\0'; }

void mark_animation(Format format, const Path& file) {
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary | std::ios::ate);
    if (format == Format::apng) {
        const std::string chunk = "tEXtSoftware\0"s + std::string(film_mark);
        stream.seekp(-std::ssize(png_end), std::ios::end);
        stream << big_endian(chunk.size() - 4) << chunk
               << big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size())) << png_end;
    } else {
        static_assert(film_mark.size() % 2 == 0, "a RIFF chunk of odd length needs padding");
        stream << "HFST" << little_endian(film_mark.size()) << film_mark;
        const std::streamoff size = stream.tellp();
        stream.seekp(4) << little_endian(size - 8);
    }
    if (!stream.flush()) throw IoError(fmt::format("cannot write to {}", file.parent_path().string()));
}

bool is_foreign_film(const Path& file) {
    std::error_code error;
    const uint64_t size = file_size(file, error);
    if (error || size == 0) return false;
    std::string head(std::min<uint64_t>(size, 4096), '\0');
    std::string tail = head;
    std::ifstream stream(file, std::ios::binary);
    stream.read(head.data(), std::ssize(head));
    stream.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    if (!stream) throw IoError(fmt::format("cannot read {}", file.string()));
    return (head + tail).find(film_mark) == std::string::npos && !is_torn(head, tail, size);
}

}  // namespace hoarfrost
