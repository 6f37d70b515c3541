#include "output/image/pixels.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/color.h"
#include "core/parallel.h"

namespace hoarfrost::inline output {
namespace {

// The sRGB curve as 256 straight pieces to an octave, indexed by a float's bits: true to 0.03 of a 16-bit step.
class SrgbCurve {
public:
    SrgbCurve() {
        for (uint32_t i = 0; i < knots_.size(); ++i)
            knots_[i] = linear_to_srgb(std::bit_cast<float>(first + (i << shift)));
        for (size_t i = 0; i < decoded_.size(); ++i) decoded_[i] = srgb_to_linear(static_cast<float>(i) / 255);
    }

    float encode(float linear) const {
        if (!(linear > 0.00315f)) return linear > 0 ? linear * 12.92f : 0;
        const uint32_t offset = std::bit_cast<uint32_t>(std::min(linear, 1.0f)) - first;
        const uint32_t knot = offset >> shift;
        const float along = static_cast<float>(offset & ((1U << shift) - 1)) / (1U << shift);
        return knots_[knot] + along * (knots_[knot + 1] - knots_[knot]);
    }

    template <class Channel>
    glm::vec<4, Channel> encode(vec4 pixel, float rounding = 0.5f) const {
        constexpr float top = std::numeric_limits<Channel>::max();
        if (!(pixel.a * top >= 0.5f)) return glm::vec<4, Channel>(0);
        const float alpha = std::min(pixel.a, 1.0f);
        const vec3 straight = vec3(pixel) / alpha;
        return {vec4(encode(straight.r), encode(straight.g), encode(straight.b), alpha) * top + rounding};
    }

    vec4 decode(Rgba8 pixel) const {
        return vec4(decoded_[pixel.r], decoded_[pixel.g], decoded_[pixel.b], 1) * (static_cast<float>(pixel.a) / 255);
    }

private:
    static constexpr uint32_t first = std::bit_cast<uint32_t>(1.0f / 512);
    static constexpr uint32_t shift = 15;
    std::array<float, 9 * 256 + 2> knots_{};
    std::array<float, 256> decoded_{};
};

const SrgbCurve& srgb_curve() {
    static const SrgbCurve curve;
    return curve;
}

template <class Channel>
Grid<glm::vec<4, Channel>> to_srgb(const Image& display, bool dithered) {
    static constexpr std::array<std::array<float, 4>, 4> bayer{
        {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}};
    const SrgbCurve& curve = srgb_curve();
    Grid<glm::vec<4, Channel>> encoded(display.width, display.height);
    for_each_pixel(display, [&](int x, int y) {
        encoded.at(x, y) = curve.encode<Channel>(display.at(x, y), dithered ? (bayer[y % 4][x % 4] + 0.5f) / 16 : 0.5f);
    });
    return encoded;
}

float catmull_rom(float x) {
    x = std::abs(x);
    if (x < 1) return (1.5f * x - 2.5f) * x * x + 1;
    return x < 2 ? ((2.5f - 0.5f * x) * x - 4) * x + 2 : 0;
}

// Resamples the rows to `width` and transposes, so that two calls resize an image. OpenImageIO's own resize
// makes a whole encode three times as slow.
Image resample_across(const Image& image, int width) {
    const float step = static_cast<float>(image.width) / static_cast<float>(width);
    const float spread = std::max(step, 1.0f);
    Image result(image.height, width);
    for_each_index(width, row_grain, [&](size_t column) {
        const auto x = static_cast<int>(column);
        const float centre = (static_cast<float>(x) + 0.5f) * step - 0.5f;
        const int first = std::max(0, static_cast<int>(std::ceil(centre - 2 * spread)));
        const int last = std::min(image.width - 1, static_cast<int>(centre + 2 * spread));
        std::vector<float> weights;
        float total = 0;
        for (int i = first; i <= last; ++i)
            total += weights.emplace_back(catmull_rom((static_cast<float>(i) - centre) / spread));
        for (int y = 0; y < image.height; ++y) {
            vec4 sum(0);
            for (int i = first; i <= last; ++i) sum += weights[i - first] * image.at(i, y);
            result.at(y, x) = sum / total;
        }
    });
    return result;
}

}  // namespace

Frame to_srgb8(const Image& display, bool dithered) { return to_srgb<uint8_t>(display, dithered); }

Grid<glm::u16vec4> to_srgb16(const Image& display) { return to_srgb<uint16_t>(display, false); }

Image to_display(const Frame& frame) {
    const SrgbCurve& curve = srgb_curve();
    Image display(frame.width, frame.height);
    std::ranges::transform(frame.pixels, display.pixels.begin(), [&](Rgba8 pixel) { return curve.decode(pixel); });
    return display;
}

void flatten(Frame& frame) {
    for (Rgba8& pixel : frame.pixels) {
        if (pixel.a == 255) continue;
        pixel = Rgba8(glm::mix(vec3(255), vec3(pixel), static_cast<float>(pixel.a) / 255) + 0.5f, 255);
    }
}

ivec2 complete_size(ivec2 size, ivec2 shape) {
    const auto scaled = [](int side, int to, int from) {
        return std::max(1, static_cast<int>(std::lround(static_cast<double>(side) * to / from)));
    };
    if (size.x == 0 && size.y == 0) return shape;
    if (size.x == 0) size.x = scaled(shape.x, size.y, shape.y);
    if (size.y == 0) size.y = scaled(shape.y, size.x, shape.x);
    return size;
}

Frame resized(const Frame& frame, ivec2 size) {
    return size_of(frame) == size ? frame
                                  : to_srgb8(resample_across(resample_across(to_display(frame), size.x), size.y));
}

Frame fit_into(Frame frame, ivec2 size, Rgba8 padding) {
    const ivec2 shape = size_of(frame);
    if (shape == size) return frame;
    ivec2 inner = glm::min(size, glm::min(complete_size({size.x, 0}, shape), complete_size({0, size.y}, shape)));
    if (size.x - inner.x <= 1 && size.y - inner.y <= 1) inner = size;  // rounding earns no one-pixel bar
    frame = resized(frame, inner);

    Frame padded(size.x, size.y, padding);
    const ivec2 corner = (size - inner) / 2;
    for (int y = 0; y < inner.y; ++y) std::copy_n(&frame.at(0, y), inner.x, &padded.at(corner.x, corner.y + y));
    return padded;
}

}  // namespace hoarfrost::inline output
