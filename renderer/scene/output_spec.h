#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/math.h"
#include "platform/files.h"

namespace hoarfrost::inline scene {

enum class Format { exr, png, jpeg, gif, webp, apng, mp4, webm, mov, sheet };
// Each type of layer that has a pass adds it after these.
enum class Pass { emission, albedo, normal, depth, motion, crypto_object, crypto_material, first_of_layers };
enum class Compression { piz, zip, zips, rle, none, dwaa };

inline std::vector<std::string> choices(Compression /*tag*/) { return {"piz", "zip", "zips", "rle", "none", "dwaa"}; }

// The names of the passes, in their order.
std::vector<std::string> choices(Pass tag);
Pass pass_named(std::string_view name);
// Its place among the layers' passes; negative for any other.
inline int layer_pass_index(Pass pass) { return static_cast<int>(pass) - static_cast<int>(Pass::first_of_layers); }

// By extension, in any case. Throws InputError listing the known ones.
Format format_of(const Path& file);

// A movie holds the whole sequence in one file.
inline bool is_movie(Format format) { return format >= Format::gif; }

// A sprite sheet is its atlas, and a PNG beside that. Any other output is one file.
std::vector<Path> files_of(const Path& output);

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

}  // namespace hoarfrost::inline scene
