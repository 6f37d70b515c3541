#pragma once

#include <cmath>
#include <cstdint>

#include "core/math.h"

namespace hoarfrost::inline core {

// SplitMix64 (Steele et al. 2014): the same numbers with every standard library, and cheap to start for each item.
class Random {
public:
    explicit Random(uint64_t seed, uint64_t item = 0) : state_(seed) { state_ = bits() + item * 0xd1342543de82ef95; }

    // From 0 up to 1.
    float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24f; }
    float between(float low, float high) { return low + (high - low) * unit(); }
    // Bell-shaped, with a deviation of 1.
    float normal() {
        float sum = 0;
        for (int i = 0; i < 3; ++i) sum += unit();
        return 2 * sum - 3;
    }
    vec3 direction() {
        const float height = between(-1, 1), angle = between(0, 2 * pi), radius = std::sqrt(1 - height * height);
        return {radius * std::cos(angle), height, radius * std::sin(angle)};
    }

private:
    uint64_t bits() {
        uint64_t x = state_ += 0x9e3779b97f4a7c15;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

    uint64_t state_;
};

}  // namespace hoarfrost::inline core
