#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "batch/job/job.h"

namespace hoarfrost::inline batch {

// A file that a frame still needs.
struct PendingFrame {
    int frame = 0;
    const OutputSpec* sequence = nullptr;
    std::string reason;  // follows the file's name in a message
    Path donor;          // a file that holds the very picture, if one is known

    Path file() const { return frame_path(sequence->path, frame); }
};

// The files of these frames that are missing, damaged, stale or foreign, in frame order.
std::vector<PendingFrame> find_pending(const Job& job, const FrameList& frames, const std::atomic<bool>& stop);

// What a run has to write: the pending frames, what `force` covers, and right pictures whose stamps name an earlier
// version of the shot, which are their own donors. Throws InputError if a file may not be replaced.
std::vector<PendingFrame> plan_frames(const Job& job, const FrameList& frames, const Force& force,
                                      const std::atomic<bool>& stop);

// Writes a copy of the donor, dressed if need be, under the pending frame's own stamp. Returns false if it holds
// another picture after all.
bool fill_from(const Path& donor, const PendingFrame& pending, const Job& job);

FrameList frames_of(const std::vector<PendingFrame>& pending_frames);

}  // namespace hoarfrost::inline batch
