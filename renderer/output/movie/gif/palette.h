#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "output/image/pixels.h"

namespace hoarfrost::inline output::gif {

// Colours in this folder are sRGB in 0..255, and an error is a squared distance between two of them.
inline float color_error(vec3 a, vec3 b) { return glm::dot(a - b, a - b); }

struct Sample {
    Rgba8 color;
    float weight;
};

class Palette {
public:
    static constexpr int most_neighbours = 8;

    // Up to `count` colours (255 at most) with little weighted error over the samples. One of them is `exact`.
    static Palette fit(const std::vector<Sample>& samples, int count, std::optional<Rgba8> exact);

    int size() const { return static_cast<int>(colors_.size()); }
    // The index after the colours, which leaves a pixel as it was.
    uint8_t transparent() const { return static_cast<uint8_t>(colors_.size()); }
    // Of an index, the transparent one included.
    int bits() const { return std::max(2, static_cast<int>(std::bit_width(colors_.size()))); }

    vec3 operator[](int index) const { return colors_[index]; }
    uint8_t nearest(vec3 color) const;
    // The other colours nearest to this one.
    const std::vector<uint8_t>& neighbours(int index) const { return neighbours_[index]; }

private:
    explicit Palette(std::vector<vec3> colors);
    void find_neighbours();

    std::vector<vec3> colors_;  // darkest first
    std::array<uint8_t, 3 * 255 + 1> first_with_sum_{};
    std::vector<std::vector<uint8_t>> neighbours_;
};

}  // namespace hoarfrost::inline output::gif
