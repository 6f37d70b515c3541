#pragma once

#include <atomic>

#include "batch/job/job.h"

namespace hoarfrost::inline batch {

// Both return whether all is up to date, and say on stderr what is not. The frames to redo are listed on stdout.
bool verify_frames(const Job& job, const std::atomic<bool>& stop);
bool verify_movies(const Job& job);

}  // namespace hoarfrost::inline batch
