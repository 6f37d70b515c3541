#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/math.h"
#include "platform/files.h"

namespace hoarfrost {

enum class Format { exr, png, jpeg, gif, webp, apng, mp4, webm };
enum class Pass { frost, border, emission, albedo, normal, depth, motion, crypto_object, crypto_material };
enum class Compression { piz, zip, zips, rle, none, dwaa };

// By extension, in any case. Throws InputError listing the known ones.
Format format_of(const Path& file);

// A movie holds the whole sequence in one file.
inline bool is_movie(Format format) { return format >= Format::gif; }

struct OutputSpec {
    Path path;
    std::vector<Pass> passes;
    std::optional<int> bit_depth;  // PNG 8 (default) or 16; EXR 16 (default) or 32
    Compression compression = Compression::piz;
    std::optional<uint64_t> max_size;  // bytes, for movies and JPEG stills
    bool keep_dimensions = false;      // fitting max_size may not shrink the picture
    std::optional<Path> named_after;
};

// Reads "3MB", "500 kB", "2.5MiB" or a number of bytes. Throws InputError.
uint64_t parse_byte_size(const std::string& text);

}  // namespace hoarfrost
