#pragma once

#include "output/movie/frame_sequence.h"

namespace hoarfrost::inline output {

// Browsers slow down any frame shorter than 2 cs, so a GIF holds at most 50 frames a second.
int most_gif_frames(double seconds);

// A looping GIF with one palette. `sequence` must outlive the result.
Encoder gif_encoder(FrameSequence& sequence);

}  // namespace hoarfrost::inline output
