#include "post/bloom.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/parallel.h"

namespace hoarfrost::inline post {
namespace {

// A glint a pixel wide would make the glow flicker as it comes and goes.
constexpr float brightest = 12;

// Binomial weights, with black beyond the edges.
Image halved(const Image& image) {
    constexpr float weights[] = {0.125f, 0.375f, 0.375f, 0.125f};
    Image half((image.width + 1) / 2, (image.height + 1) / 2);
    for_each_pixel(half, [&](int x, int y) {
        for (int j = std::max(0, 1 - 2 * y); j < std::min(4, image.height + 1 - 2 * y); ++j) {
            for (int i = std::max(0, 1 - 2 * x); i < std::min(4, image.width + 1 - 2 * x); ++i) {
                half.at(x, y) += image.at(2 * x - 1 + i, 2 * y - 1 + j) * (weights[i] * weights[j]);
            }
        }
    });
    return half;
}

vec4 doubled(const Image& half, int x, int y) {
    const int near_x = x / 2, near_y = y / 2;
    const int far_x = std::clamp(near_x + 2 * (x % 2) - 1, 0, half.width - 1);
    const int far_y = std::clamp(near_y + 2 * (y % 2) - 1, 0, half.height - 1);
    return (9.0f * half.at(near_x, near_y) + 3.0f * (half.at(far_x, near_y) + half.at(near_x, far_y)) +
            half.at(far_x, far_y)) *
           (1 / 16.0f);
}

}  // namespace

// Five octaves of blur up to the radius, which gives a bright core and a long, faint skirt at any picture size.
Image bloom_of(const Image& light, const Bloom& bloom) {
    if (bloom.strength <= 0) return {};
    std::vector<Image> levels{Image(light.width, light.height)};
    std::atomic<bool> glows = false;
    for_each_pixel(light, [&](int x, int y) {
        const vec3 color(light.at(x, y));
        const float peak = max_component(color);
        if (peak <= bloom.threshold) return;
        levels[0].at(x, y) = vec4(color * (std::min(peak - bloom.threshold, brightest) / peak), 0);
        glows.store(true, std::memory_order_relaxed);
    });
    if (!glows) return {};

    const float widest = std::clamp(std::log2(std::max(bloom.radius, 2.0f)), 1.0f, 14.0f);
    std::vector<float> weights{0};
    float total = 0;
    while (static_cast<float>(levels.size()) < widest + 1) {
        const float below_widest = widest - static_cast<float>(levels.size());
        weights.push_back(std::clamp(std::min(below_widest + 1, 4 - below_widest), 0.0f, 1.0f));
        total += weights.back();
        levels.push_back(halved(levels.back()));
    }
    for (size_t level = levels.size(); level-- > 0;) {
        const float weight = weights[level] * bloom.strength / total;
        const bool last = level + 1 == levels.size();
        Image& image = levels[level];
        for_each_pixel(image, [&](int x, int y) {
            image.at(x, y) = image.at(x, y) * weight + (last ? vec4(0) : doubled(levels[level + 1], x, y));
        });
    }
    return std::move(levels[0]);
}

}  // namespace hoarfrost::inline post
