#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "batch/farm/submission.h"
#include "batch/progress.h"

namespace hoarfrost::inline batch {

// A batch script for the job array, with the site's sbatch options in it. Given "finish" it verifies and encodes.
std::string slurm_script(const Submission& submission, const std::vector<std::string>& site_options);

struct SlurmJobs {
    std::string array;
    std::string finish;
    std::string cluster;  // empty for the local one
};

// Queues the array and, behind it, the job that verifies and encodes. Queues both or neither.
SlurmJobs submit_to_slurm(const Submission& submission, const std::vector<std::string>& site_options,
                          const std::atomic<bool>& stop);

// Reports the frames as they appear, until both jobs have left the queue.
void wait_for_slurm(const SlurmJobs& jobs, const Job& job, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
