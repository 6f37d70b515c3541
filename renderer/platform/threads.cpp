#include "platform/threads.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

namespace hoarfrost::inline platform {
namespace {

// An unlimited quota is "max" in version 2 and -1 in version 1.
std::optional<int> quota_in(const Path& group) {
    long quota = 0;
    long period = 0;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    std::ifstream(group / "cpu.max") >> quota >> period;
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>((quota + period - 1) / period);
}

}  // namespace

std::optional<int> cgroup_cpus(const Path& root) {
    std::optional<int> least;
    std::ifstream groups(root / "proc/self/cgroup");
    std::string number;
    std::string controllers;
    std::string name;
    while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, name)) {
        // Version 2 lists no controllers. A container may see only the top of the path, so every level is tried.
        const Path mount = root / "sys/fs/cgroup" / controllers;
        for (Path group = Path(name).relative_path();; group = group.parent_path()) {
            const std::optional<int> quota = quota_in(mount / group);
            if (quota && (!least || *quota < *least)) least = quota;
            if (group.empty()) break;
        }
    }
    return least;
}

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
