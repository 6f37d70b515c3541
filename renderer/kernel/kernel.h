#pragma once

#include <atomic>
#include <vector>

#include "kernel/data/frame_data.h"
#include "kernel/film.h"

namespace hoarfrost {

struct Sampling {
    ivec2 size{0};
    int tile_size = 32;  // a power of two, 4 or more
    int first_sample = 0;
    int min_samples = 16;
    int max_samples = 16;
    int run_bits = 4;  // most pixels are expected to take 2^run_bits samples
    float noise_threshold = 0;
    int bounces = 8;
    uint32_t seed = 0;
    float edge_fade = 0;  // in pixels
    float clamp = 0;

    Filter filter = Filter::box;
    float share = 1;  // of the shutter's time
    bool motion_vectors = false;
};

struct TileJob {
    const FrameData* data;
    const Sampling* sampling;
    Film* const* films;  // for each frame of the block; null for one that nobody asked for
    ivec2 corner;
    const std::atomic<bool>* stop;
};

// The path tracer, compiled for one instruction set.
struct Kernel {
    const char* name;
    // Adds a tile to the films. Its result depends on the job alone, never on the thread or on earlier tiles.
    void (*render_tile)(const TileJob& job);
};

// Those that this processor can run, fastest first.
std::vector<const Kernel*> usable_kernels();

// The fastest, or the one that HOARFROST_ISA names.
const Kernel& chosen_kernel();

}  // namespace hoarfrost
