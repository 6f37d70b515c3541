#pragma once

#include <string>
#include <string_view>

#include "core/path.h"

// What can be told of an image or movie file without decoding it.
namespace hoarfrost::inline image {

// Whether the bytes begin as a PNG, JPEG, EXR, GIF, WebP, MP4 or WebM does, and end before its own structure says.
bool is_cut_short(std::string_view bytes);

// A name that tells a library the format, and holds nothing that it could take for an option.
std::string plain_image_name(const Path& file, std::string_view bytes);

}  // namespace hoarfrost::inline image
