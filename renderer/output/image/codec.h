#pragma once

#include <optional>
#include <string>

#include "output/image/pixels.h"
#include "output/stamp.h"
#include "post/picture.h"
#include "post/view_transform.h"

// Everything that calls OpenImageIO. It encodes into memory, because it hides failed writes.
namespace hoarfrost::inline output {

// Whole files, stamped with the provenance.
std::string encode_exr(const Picture& picture, const OutputSpec& spec, const Provenance& provenance);
std::string encode_png(const Frame& frame, bool opaque, const Provenance& provenance);
std::string encode_png(const Grid<glm::u16vec4>& frame, bool opaque, const Provenance& provenance);
std::string encode_jpeg(const Frame& opaque_frame, int quality, const Provenance& provenance);

// Nothing if the bytes of the file are not a readable image. Floating-point images are scene-linear and go through
// `view`. Throws InputError for an image of more than 16,384 pixels a side.
std::optional<Frame> decode_image(const Path& file, std::string_view bytes, const ViewTransform& view);

}  // namespace hoarfrost::inline output
