#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "batch/job/job.h"

namespace hoarfrost {

// A file that a frame still needs.
struct Gap {
    int frame = 0;
    const OutputSpec* sequence = nullptr;
    std::string reason;  // follows the file's name in a message
    Path donor;          // a file that holds the very picture, if one is known

    Path file() const { return frame_path(sequence->path, frame); }
};

// The files of these frames that are missing, damaged, stale or foreign, in frame order.
std::vector<Gap> find_gaps(const Job& job, const FrameList& frames, const std::atomic<bool>& stop);

// What a run has to write: the gaps, what `force` covers, and right pictures whose stamps name an earlier version of
// the shot, which are their own donors. Throws InputError if a file may not be replaced.
std::vector<Gap> plan_frames(const Job& job, const FrameList& frames, const Force& force,
                             const std::atomic<bool>& stop);

// Fills a gap with a copy of the file under the gap's own stamp. Returns false if it holds another picture after all.
bool fill_from(const Path& donor, const Gap& gap, const Job& job);

FrameList frames_of(const std::vector<Gap>& gaps);

}  // namespace hoarfrost
