#pragma once

#include <atomic>

#include "batch/job/frame_status.h"
#include "batch/job/job.h"
#include "batch/job/shard.h"
#include "batch/progress.h"

namespace hoarfrost::inline batch {

struct RenderOptions {
    Shard shard;
    Force force;
    bool frames_only = false;  // leave the movies to a later run, as one shard of several does
};

// What a run has to do.
struct RenderPlan {
    Force force;
    FrameList frames;  // this run's share
    std::vector<PendingFrame> pending_frames;
    bool with_movies = false;
    std::vector<const OutputSpec*> movies;  // to encode
};

// Refuses whatever can be refused, and writes nothing.
RenderPlan plan_render(Job& job, const RenderOptions& options, const std::atomic<bool>& stop);

// Brings the job's files up to date. Returns the movies and still patterns that this run answers for.
std::vector<Path> render_job(Job& job, RenderPlan plan, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
