#pragma once

#include <cstddef>

namespace hoarfrost {

// This process's resident bytes.
struct MemoryUse {
    double now = 0;
    double peak = 0;
};
MemoryUse memory_use();

// Makes freed images go back to the system. Otherwise each thread keeps the most that it ever held.
void return_large_blocks();

// For memory that is about to be filled, which then takes far fewer page faults.
void prefer_huge_pages(void* start, size_t bytes);

}  // namespace hoarfrost
