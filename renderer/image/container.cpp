#include "image/container.h"

#include <algorithm>
#include <bit>

#include "core/text.h"

namespace hoarfrost::inline image {
namespace {

using namespace std::string_view_literals;

// Reads forwards. Past the end it gives zeros, and remembers.
class Cursor {
public:
    explicit Cursor(std::string_view bytes, size_t start) : bytes_(bytes) { skip(start); }

    bool overran() const { return overran_; }
    bool at_end() const { return bytes_.empty(); }
    std::string_view rest() const { return bytes_; }

    std::string_view skip(uint64_t count) {
        overran_ = overran_ || count > bytes_.size();
        const std::string_view passed = bytes_.substr(0, count);
        bytes_.remove_prefix(passed.size());
        return passed;
    }
    uint64_t big_endian(size_t length) { return unsigned_from(skip(length), true); }
    uint64_t little_endian(size_t length) { return unsigned_from(skip(length), false); }
    // Whether there was any text before the zero.
    bool skip_text() { return skip(std::min(bytes_.find('\0'), bytes_.size()) + 1).size() > 1; }

private:
    std::string_view bytes_;
    bool overran_ = false;
};

bool png_is_cut(std::string_view bytes) {
    for (Cursor file(bytes, 8); !file.overran();) {
        const uint64_t length = file.big_endian(4);
        const bool is_last = file.skip(4) == "IEND";
        file.skip(length + 4);
        if (is_last) return file.overran();
    }
    return true;
}

// Segments are stepped over up to the scan, because a thumbnail in one has an end marker of its own.
bool jpeg_is_cut(std::string_view bytes) {
    Cursor file(bytes, 2);
    while (file.rest().starts_with('\xff') && !file.rest().starts_with("\xff\xda")) {
        file.skip(1);
        if (file.rest().starts_with('\xff')) continue;  // padding
        file.skip(1);
        file.skip(std::max<uint64_t>(file.big_endian(2), 2) - 2);
    }
    return file.rest().find("\xff\xd9") == std::string_view::npos;
}

// Only plain scanline files are followed past the header. Their table of offsets ends where the first points.
bool exr_is_cut(std::string_view bytes) {
    constexpr uint64_t tiled_deep_or_multipart = 0x1a00;
    Cursor file(bytes, 4);
    const uint64_t flags = file.little_endian(4);
    while (file.skip_text()) {
        file.skip_text();
        file.skip(file.little_endian(4));
    }
    if (file.overran() || (flags & tiled_deep_or_multipart) != 0) return file.overran();
    uint64_t first = UINT64_MAX, last = 0;
    while (!file.overran() && bytes.size() - file.rest().size() < first) {
        const uint64_t offset = file.little_endian(8);
        first = std::min(first, offset);
        last = std::max(last, offset);
    }
    Cursor chunk(bytes, last);
    chunk.skip(4);
    chunk.skip(chunk.little_endian(4));
    return file.overran() || chunk.overran();
}

bool gif_is_cut(std::string_view bytes) {
    Cursor file(bytes, 10);
    const auto palette_bytes = [](uint64_t flags) { return (flags & 0x80) != 0 ? 6U << (flags & 7) : 0; };
    file.skip(palette_bytes(file.big_endian(1)) + 2);
    for (std::string_view kind = file.skip(1); kind == "!" || kind == ","; kind = file.skip(1)) {
        if (kind == ",") {
            file.skip(8);
            file.skip(palette_bytes(file.big_endian(1)));
        }
        file.skip(1);
        while (!file.skip(file.big_endian(1)).empty()) {
        }
    }
    return file.overran();
}

bool webp_is_cut(std::string_view bytes) {
    Cursor file(bytes, 4);
    file.skip(file.little_endian(4));
    return file.overran();
}

bool mp4_is_cut(std::string_view bytes) {
    Cursor file(bytes, 0);
    bool has_pictures = false;
    while (!file.at_end()) {
        const uint64_t size = file.big_endian(4);
        has_pictures = file.skip(4) == "mdat" || has_pictures;
        if (size == 0) break;  // the box runs to the end
        file.skip(size == 1 ? file.big_endian(8) - 16 : size - 8);
    }
    return file.overran() || !has_pictures;
}

// The header and the segment, whose lengths begin with as many zero bits as they have further bytes.
bool webm_is_cut(std::string_view bytes) {
    Cursor file(bytes, 0);
    for (int element = 0; element < 2; ++element) {
        file.skip(4);
        const auto lead = static_cast<uint8_t>(file.big_endian(1));
        const int further = std::min(std::countl_zero(lead), 7);
        const uint64_t unknown = (uint64_t{1} << 7 * (further + 1)) - 1;
        const uint64_t length = (uint64_t{lead} << 8 * further | file.big_endian(further)) & unknown;
        if (length != unknown) file.skip(length);
    }
    return file.overran();
}

struct Container {
    const char* extension;
    std::string_view signature;  // '?' stands for any byte
    bool (*is_cut)(std::string_view bytes);
};

const Container* container_of(std::string_view bytes) {
    static constexpr Container containers[] = {
        {".png", "\x89PNG", png_is_cut},           {".jpg", "\xff\xd8\xff", jpeg_is_cut},
        {".exr", "v/1\x01", exr_is_cut},           {".gif", "GIF8", gif_is_cut},
        {".webp", "RIFF????WEBP", webp_is_cut},    {".mp4", "\0\0\0?ftyp"sv, mp4_is_cut},
        {".webm", "\x1a\x45\xdf\xa3", webm_is_cut}};
    const auto matches = [](char byte, char wanted) { return byte == wanted || wanted == '?'; };
    for (const Container& container : containers) {
        const std::string_view start = bytes.substr(0, container.signature.size());
        if (std::ranges::equal(start, container.signature.substr(0, start.size()), matches)) return &container;
    }
    return nullptr;
}

}  // namespace

bool is_cut_short(std::string_view bytes) {
    const Container* container = container_of(bytes);
    return container != nullptr && container->is_cut(bytes);
}

std::string plain_image_name(const Path& file, std::string_view bytes) {
    const Container* container = container_of(bytes);
    std::string extension = container != nullptr ? container->extension : file.extension().string();
    std::erase(extension, '?');
    return "image" + extension;
}

}  // namespace hoarfrost::inline image
