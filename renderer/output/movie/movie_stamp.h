#pragma once

#include <string>

#include "output/stamp.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline output {

// Stamps an encoded movie. An MP4, WebM or MOV must hold the blank stamp already, as a tag: nothing can be put into one
// afterwards without moving what its indices point to. Returns false if the bytes are no whole movie.
bool stamp_movie(Format format, std::string& bytes, const Provenance& provenance);

}  // namespace hoarfrost::inline output
