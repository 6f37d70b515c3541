#pragma once

#include <atomic>
#include <functional>

#include "batch/progress.h"
#include "render/frame_renderer.h"

namespace hoarfrost::inline batch {

// Takes a finished frame, on any thread. The report holds its number and the times so far.
using Deliver = std::function<void(Picture&&, FrameReport&&)>;

// How many frames may be between tracing and delivery on the current threads.
size_t frames_in_flight(ivec2 size);

// Traces the frames block by block while earlier ones are post-processed and delivered. Besides the block in hand it
// holds a bounded number of frames. `advance` gets the work done, in frames. Throws the first failure, or Stopped.
void run_pipeline(FrameRenderer& renderer, ivec2 size, const FrameList& frames, const Deliver& deliver,
                  const std::function<void(double)>& advance, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
