#pragma once

#include <atomic>
#include <functional>

#include "batch/progress.h"
#include "render/frame_renderer.h"

namespace hoarfrost::inline batch {

// Takes a finished frame, on any thread. The report holds its number and the times so far.
using Deliver = std::function<void(Picture&&, FrameReport&&)>;

// How much may be under way at once on the current threads, and within their share of the memory.
struct PipelineWidth {
    size_t blocks;     // being traced
    size_t finishing;  // frames
    size_t waiting;    // films: another block starts while fewer than this are held
};
PipelineWidth pipeline_width(const FrameRenderer::Bytes& frame, size_t films_in_block);

// Traces blocks of frames while earlier ones are post-processed and delivered. `advance` gets the work done, in frames.
// Throws the first failure, or Stopped.
void run_pipeline(FrameRenderer& renderer, const FrameList& frames, const Deliver& deliver,
                  const std::function<void(double)>& advance, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
