#include "platform/cgroups.h"

#include <fstream>
#include <string>

namespace hoarfrost::inline platform {
namespace {

// An unlimited quota is "max" in version 2 and -1 in version 1.
std::optional<int> cpus_in(const Path& group) {
    long quota = 0;
    long period = 0;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    std::ifstream(group / "cpu.max") >> quota >> period;
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>((quota + period - 1) / period);
}

std::optional<double> bytes_in(const Path& group) {
    double bytes = 0;
    std::ifstream(group / "memory.limit_in_bytes") >> bytes;
    std::ifstream(group / "memory.max") >> bytes;
    return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

template <class Limit>
std::optional<Limit> tightest(const Path& root, std::optional<Limit> (*limit_in)(const Path&)) {
    std::optional<Limit> least;
    std::ifstream groups(root / "proc/self/cgroup");
    std::string number;
    std::string controllers;
    std::string name;
    while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, name)) {
        // Version 2 lists no controllers. A container may see only the top of the path, so every level is tried.
        const Path mount = root / "sys/fs/cgroup" / controllers;
        for (Path group = Path(name).relative_path();; group = group.parent_path()) {
            const std::optional<Limit> limit = limit_in(mount / group);
            if (limit && (!least || *limit < *least)) least = limit;
            if (group.empty()) break;
        }
    }
    return least;
}

}  // namespace

std::optional<int> cgroup_cpus(const Path& root) { return tightest(root, cpus_in); }

std::optional<double> cgroup_bytes(const Path& root) { return tightest(root, bytes_in); }

}  // namespace hoarfrost::inline platform
