#pragma once

#include <string>

#include "output/dressing/dressing.h"
#include "output/stamp.h"
#include "post/picture.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline output {

struct Written;

// Writes an EXR, PNG or JPEG to `file`, whole or not at all. `spec.path` gives only the format.
// The same arguments give the same bytes. Safe from any thread.
// Returns a sentence on what was given up to meet `spec.max_size`, or nothing.
// Throws IoError, or InputError if the limit cannot be met.
std::string write_still(const Path& file, const Picture& picture, const OutputSpec& spec, const Provenance& provenance,
                        const Dressing* dressing = nullptr, int frame = 0);
// The same for a picture that has only 8 bits.
std::string write_still(const Path& file, Frame frame, bool opaque, const OutputSpec& spec,
                        const Provenance& provenance);

// These two write to `spec.path`, and throw as write_still does. Only the first can be made to fit `spec.max_size`.
Written write_jpeg(Frame frame, const OutputSpec& spec, const Provenance& provenance);
void write_lossless(const OutputSpec& spec, const std::string& bytes);

// Such as "OpenImageIO 2.4.7".
std::string image_library();

}  // namespace hoarfrost::inline output
