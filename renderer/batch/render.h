#pragma once

#include <atomic>

#include "batch/job.h"
#include "batch/progress.h"
#include "batch/shard.h"

namespace hoarfrost {

struct RenderOptions {
    Shard shard;
    bool force = false;
    bool frames_only = false;  // leave the films to a later run, as one shard of several does
};

// Brings the job's files up to date. Whatever can be refused is refused before the first frame is traced.
// Returns the films and still patterns that this run answers for.
std::vector<Path> render_job(Job& job, const RenderOptions& options, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost
