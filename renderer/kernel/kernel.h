#pragma once

#include <atomic>
#include <vector>

#include "kernel/data/frame_data.h"
#include "kernel/film.h"

namespace hoarfrost {

struct Sampling {
    ivec2 size{0};
    int tile_size = 32;        // a power of two, 4 or more
    int backdrop_samples = 8;  // enough for pixels that show only that, or a shadow catcher with little on it
    int min_samples = 16;
    int max_samples = 16;
    int run_bits = 4;  // most pixels are expected to take 2^run_bits samples
    float noise_threshold = 0;
    float strictness = 1;  // multiplies the noise of all but a shadow catcher
    int bounces = 8;
    uint32_t seed = 0;
    float edge_fade = 0;  // in pixels
    float clamp = 0;
    Filter filter = Filter::box;
    bool motion_vectors = false;

    // Samples are taken in rounds, and quiet pixels stop after each. This is the count after the round that follows
    // `done`.
    int round_end(int done) const;
};

// A tile that is traced over several calls, each of which may see another moment. Its kernel keeps the sums behind it.
struct TileProgress {
    int samples;  // that its noisiest pixels have
    int until;    // the count at which the next call returns
    bool is_finished;
};

struct TileJob {
    const FrameData* data;
    const Sampling* sampling;
    Film* const* films;  // for each frame of the block; null for one that nobody asked for
    ivec2 corner;
    const std::atomic<bool>* stop;
    TileProgress* progress = nullptr;  // without one, the tile is finished in one call
};

// The path tracer, compiled for one instruction set.
struct Kernel {
    const char* name;
    // Puts a tile on the films. Its result depends on the job alone, never on the thread or on earlier tiles.
    void (*render_tile)(const TileJob& job);
    TileProgress* (*new_progress)();
    void (*delete_progress)(TileProgress* progress);
};

// Those that this processor can run, fastest first.
std::vector<const Kernel*> usable_kernels();

// The fastest, or the one that HOARFROST_ISA names.
const Kernel& chosen_kernel();

}  // namespace hoarfrost
