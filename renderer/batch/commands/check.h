#pragma once

#include "batch/job/job.h"

namespace hoarfrost::inline batch {

// Loads all that the job reads, and says on stdout what it would write and what that would take. Throws InputError.
void check_job(Job& job, int threads);

}  // namespace hoarfrost::inline batch
