#pragma once

#include <string>

#include "output/stamp.h"
#include "scene/output_spec.h"

namespace hoarfrost {

// Stamps an encoded film. An MP4 or WebM must hold the blank stamp already, as a tag: nothing can be put into one
// afterwards without moving what its indices point to. Returns false if the bytes are no whole film.
bool stamp_film(Format format, std::string& bytes, const Provenance& provenance);

}  // namespace hoarfrost
