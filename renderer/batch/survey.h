#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "batch/job.h"

namespace hoarfrost {

// A file that a frame still needs.
struct Gap {
    int frame = 0;
    const OutputSpec* sequence = nullptr;
    std::string reason;    // follows the file's name in a message
    bool foreign = false;  // someone else's image stands in its place

    Path file() const { return frame_path(sequence->path, frame); }
};

// The files of these frames that are missing, damaged, stale or foreign, in frame order.
std::vector<Gap> find_gaps(const Job& job, const FrameList& frames, const std::atomic<bool>& stop);

// What a run has to write: with `force` everything, and otherwise the gaps. Throws InputError for foreign images.
std::vector<Gap> plan_work(const Job& job, const FrameList& frames, bool force, const std::atomic<bool>& stop);

// Throws InputError if a film of the job would replace a file that hoarfrost did not write.
void protect_foreign_films(const Job& job);

FrameList frames_of(const std::vector<Gap>& gaps);

}  // namespace hoarfrost
