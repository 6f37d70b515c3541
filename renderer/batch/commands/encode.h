#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "batch/job/deliverables.h"
#include "batch/job/replacement.h"
#include "batch/progress.h"
#include "core/frames.h"

namespace hoarfrost::inline batch {

// The frames that exist on disk. Throws InputError if there are none, or gaps between them.
FrameList find_frames(const Path& pattern);

struct EncodeRequest {
    Path pattern;
    std::optional<FrameList> frames;
    std::vector<Delivery> deliveries;  // a still is made from the first frame
    double fps = 25;
    ViewTransform view;
    Force force;
    std::vector<Path> other_inputs;
};

void encode(const EncodeRequest& request, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
