#pragma once

#include <cstddef>

namespace hoarfrost::inline platform {

// Resident bytes.
struct MemoryUse {
    double now = 0;
    double peak = 0;
};
// Of a process by its number, or else of this one.
MemoryUse memory_use(int process = 0);

// What a process with that many threads may count on: their share of the machine's memory, within the limits of its
// cgroup and of SLURM_MEM_PER_NODE.
double memory_allowance(int threads);

// Makes freed images go back to the system. Otherwise each thread keeps the most that it ever held.
void return_large_blocks();

// For memory that is about to be filled, which then takes far fewer page faults.
void prefer_huge_pages(void* start, size_t bytes);

}  // namespace hoarfrost::inline platform
