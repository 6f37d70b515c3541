#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/random.h"

namespace hoarfrost {

// Lives that follow one another in each of many slots, such that a loop of frames holds a whole number of them. Any
// frame can work out who is alive, and since when.
class LoopClock {
public:
    // Both in frames. A `loop` of 0 never repeats.
    LoopClock(float lifetime, int loop)
        : span_(loop > 0 ? loop : std::max<int64_t>(std::lround(lifetime), 1)),
          lives_(std::clamp<int64_t>(std::lround(span_ / std::max(lifetime, 1.0f)), 1, span_)),
          loops_(loop > 0) {}

    struct Life {
        int birth;      // a frame
        float age;      // in frames
        Random random;  // its own numbers
    };

    Life life(uint64_t seed, uint64_t slot, double frame) const {
        const auto phase = static_cast<int64_t>(Random(seed, slot).unit() * static_cast<float>(span_));
        const int64_t number = floor_divide((static_cast<int64_t>(std::floor(frame)) + 1) * lives_ - 1 - phase, span_);
        const int64_t birth = floor_divide(number * span_ + phase, lives_);
        const int64_t identity = loops_ ? number - floor_divide(number, lives_) * lives_ : number;
        return {static_cast<int>(birth), static_cast<float>(frame - static_cast<double>(birth)),
                Random(seed + 0x10001 * (identity + 1), slot)};
    }

    // In frames. A life lasts this long, or one more.
    int lifetime() const { return static_cast<int>(span_ / lives_); }

    // For what goes round once in a lifetime.
    double turns(double frame) const {
        const double within = loops_ ? frame - std::floor(frame / span_) * span_ : frame;
        return within * lives_ / span_;
    }

private:
    static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

    int64_t span_, lives_;
    bool loops_;
};

}  // namespace hoarfrost
