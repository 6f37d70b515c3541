#pragma once

#include <optional>

#include "platform/files.h"

// The tightest limits on this process's cgroups and those above them. `root` stands for "/".
namespace hoarfrost::inline platform {

// Rounded up.
std::optional<int> cgroup_cpus(const Path& root = "/");

std::optional<double> cgroup_bytes(const Path& root = "/");

}  // namespace hoarfrost::inline platform
