#pragma once

#include "output/movie/frame_sequence.h"

namespace hoarfrost::inline output {

// The columns and rows of a sheet. Throws InputError if it would be too large.
ivec2 sprite_grid(ivec2 frame_size, size_t frames);

// Writes the frames in rows to a PNG, and then the atlas that `spec.path` names, in TexturePacker's "JSON (Array)"
// form.
Written write_sprite_sheet(FrameSequence& sequence, const OutputSpec& spec, const Provenance& provenance);

}  // namespace hoarfrost::inline output
