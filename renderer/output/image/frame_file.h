#pragma once

#include <string>

#include "output/image/pixels.h"
#include "post/view_transform.h"

namespace hoarfrost::inline output {

// A frame file as it is shown. Throws InputError, "FILE is empty" and the like, unless it is whole.
// Given a fingerprint, it throws IoError unless the very bytes that are decoded carry it.
Frame read_frame(const Path& file, const ViewTransform& view, const std::string& fingerprint = "");

}  // namespace hoarfrost::inline output
