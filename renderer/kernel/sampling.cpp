#include <algorithm>

#include "kernel/kernel.h"

namespace hoarfrost {

int Sampling::round_end(int done) const {
    if (noise_threshold <= 0) return max_samples;
    return done == 0 ? std::min(backdrop_samples, min_samples) : std::clamp(2 * done, min_samples / 2, max_samples);
}

}  // namespace hoarfrost
