#pragma once

#include <string>
#include <string_view>

#include "scene/output_spec.h"

namespace hoarfrost {

// Every film holds this text near its start or its end, which tells it from a user's own.
inline constexpr std::string_view film_mark = "hoarfrost film encoder";

// A GIF's comment extension.
std::string gif_mark();

// Adds the mark, in place, to a WebP or an APNG, in which ffmpeg writes no metadata. Throws IoError.
void mark_animation(Format format, const Path& file);

// Whether replacing the file would lose something that hoarfrost did not write. Throws IoError if it cannot be read.
bool is_foreign_film(const Path& file);

}  // namespace hoarfrost
