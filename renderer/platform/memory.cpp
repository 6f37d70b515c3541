#include "platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>

#include "platform/cgroups.h"

namespace hoarfrost::inline platform {
namespace {

constexpr size_t huge_page_bytes = size_t{2} << 20;

}  // namespace

MemoryUse memory_use(int process) {
    MemoryUse use;
    std::ifstream status("/proc/" + (process == 0 ? "self" : std::to_string(process)) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmRSS:")) use.now = 1024 * std::stod(line.substr(6));
        if (line.starts_with("VmHWM:")) use.peak = 1024 * std::stod(line.substr(6));
    }
    return use;
}

double memory_allowance(int threads) {
    const auto system = [](int name) { return static_cast<double>(sysconf(name)); };
    double bytes =
        system(_SC_PHYS_PAGES) * system(_SC_PAGESIZE) * std::min(threads / system(_SC_NPROCESSORS_ONLN), 1.0);
    const char* const slurm = std::getenv("SLURM_MEM_PER_NODE");
    if (const double mebibytes = slurm != nullptr ? std::strtod(slurm, nullptr) : 0; mebibytes > 0)
        bytes = std::min(bytes, mebibytes * 0x1p20);
    return std::min(bytes, cgroup_bytes().value_or(bytes));
}

void return_large_blocks() {
    mallopt(M_MMAP_THRESHOLD, 2 * huge_page_bytes);
    mallopt(M_TRIM_THRESHOLD, 4 * huge_page_bytes);
}

void prefer_huge_pages(void* start, size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) == nullptr) return;
    madvise(start, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
}

}  // namespace hoarfrost::inline platform
