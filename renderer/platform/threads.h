#pragma once

#include <functional>

namespace hoarfrost::inline platform {

inline constexpr int max_threads = 1024;

// The least of the CPU affinity, the cgroup quota and SLURM_CPUS_PER_TASK.
int default_threads();

// Runs `work` with all of TBB, which the libraries share, held to that many threads.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace hoarfrost::inline platform
