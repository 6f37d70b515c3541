#pragma once

#include "output/movie/frame_sequence.h"

namespace hoarfrost::inline output {

// H.264 in 4:2:0 needs even sides, so an odd one repeats its last pixel.
inline ivec2 coded_size(Format format, ivec2 size) { return format == Format::mp4 ? size + size % 2 : size; }

// WebP, APNG, MP4, WebM or MOV, through ffmpeg. `name` is for messages. `sequence` must outlive the result.
Encoder video_encoder(Format format, FrameSequence& sequence, const Path& name, const Provenance& provenance);

}  // namespace hoarfrost::inline output
