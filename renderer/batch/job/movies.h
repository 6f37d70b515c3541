#pragma once

#include <atomic>

#include "batch/job/job.h"
#include "batch/progress.h"

namespace hoarfrost::inline batch {

// Whether the movie on disk is untouched and was made from the job's frames as they should be now.
bool movie_is_current(const Job& job, const OutputSpec& movie);

// Encodes one of the job's movies from its finished frames.
void make_movie(const Job& job, const OutputSpec& movie, Progress& progress, const std::atomic<bool>& stop);

// Once the job's own set is whole, removes the frames kept for its movies that it has no more use for: copies, and
// those of other versions of the shot. Only files that are ours and untouched go, and no input or output.
void drop_spare_frames(const Job& job);

}  // namespace hoarfrost::inline batch
