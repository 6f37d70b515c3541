#include "platform/threads.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "platform/cgroups.h"

namespace hoarfrost::inline platform {

int default_threads() {
    const int threads = std::min(tbb::info::default_concurrency(), cgroup_cpus().value_or(max_threads));
    const char* const slurm = std::getenv("SLURM_CPUS_PER_TASK");
    int allotted = 0;
    if (slurm != nullptr) std::from_chars(slurm, slurm + std::strlen(slurm), allotted);
    return allotted > 0 ? std::min(threads, allotted) : threads;
}

void with_threads(int threads, const std::function<void()>& work) {
    // The one more takes this thread's place while it sleeps through the frame pipeline.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads + 1);
    tbb::task_arena(threads).execute(work);
}

}  // namespace hoarfrost::inline platform
