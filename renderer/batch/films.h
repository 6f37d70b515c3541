#pragma once

#include <atomic>

#include "batch/job.h"
#include "batch/progress.h"

namespace hoarfrost {

// Whether the film on disk is whole and was made from the job's frames as they should be now.
bool film_is_current(const Job& job, const OutputSpec& film);

// Encodes one of the job's films from its finished frames, and notes beside them what it was made of.
void make_film(const Job& job, const OutputSpec& film, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost
