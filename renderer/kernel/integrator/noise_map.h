#pragma once

#include <algorithm>
#include <vector>

#include "kernel/simd/lanes.h"

namespace hoarfrost::HOARFROST_ISA {

// The variance of one sample, for each pixel of a tile. A pixel's own estimate is too noisy to act on, so it is pooled
// with its neighbours'.
class NoiseMap {
public:
    void reset(int stride, int width, int height) {
        stride_ = stride, width_ = width, height_ = height;
        for (std::vector<float>* plane : {&own_, &across_, &pooled_})
            plane->assign(static_cast<size_t>(stride) * height, 0);
    }

    void set(int pixel, float variance) { own_[pixel] = variance; }
    float pooled(int pixel) const { return pooled_[pixel]; }

    void pool() {
        blur(own_);
        blur(pooled_);
    }

private:
    void blur(const std::vector<float>& from) {
        const auto binomial = [](float before, float at, float after) { return 0.5f * at + 0.25f * (before + after); };
        for (int y = 0; y < height_; ++y) {
            const float* row = &from[y * stride_];
            for (int x = 0; x < width_; ++x)
                across_[y * stride_ + x] = binomial(row[std::max(x - 1, 0)], row[x], row[std::min(x + 1, width_ - 1)]);
        }
        for (int y = 0; y < height_; ++y) {
            const int above = std::max(y - 1, 0) * stride_, below = std::min(y + 1, height_ - 1) * stride_;
            for (int x = 0; x < width_; ++x)
                pooled_[y * stride_ + x] = binomial(across_[above + x], across_[y * stride_ + x], across_[below + x]);
        }
    }

    int stride_ = 0, width_ = 0, height_ = 0;
    std::vector<float> own_, across_, pooled_;
};

}  // namespace hoarfrost::HOARFROST_ISA
