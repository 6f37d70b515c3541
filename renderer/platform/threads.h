#pragma once

#include <functional>
#include <optional>

#include "platform/files.h"

namespace hoarfrost::inline platform {

inline constexpr int max_threads = 1024;

// The tightest CPU quota on this process's cgroups and those above them, rounded up. `root` stands for "/".
std::optional<int> cgroup_cpus(const Path& root = "/");

// The least of the CPU affinity, the cgroup quota and SLURM_CPUS_PER_TASK.
int default_threads();

// Runs `work` with all of TBB, which the libraries share, held to that many threads.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace hoarfrost::inline platform
