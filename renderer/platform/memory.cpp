#include "platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <fstream>
#include <memory>
#include <string>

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

void return_large_blocks() {
    mallopt(M_MMAP_THRESHOLD, 2 * huge_page_bytes);
    mallopt(M_TRIM_THRESHOLD, 4 * huge_page_bytes);
}

void prefer_huge_pages(void* start, size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) == nullptr) return;
    madvise(start, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
}

}  // namespace hoarfrost::inline platform
