#include "output/movie/gif/targets.h"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace hoarfrost::inline output::gif {
namespace {

constexpr double most_samples = 400e3;
// An error left over from the last frame trails the motion, and so shows more than a new one.
constexpr float ghost_penalty = 1.5f;
constexpr int recent_bits = 12;
constexpr vec3 no_color(0.5f);  // palette colours are whole numbers
// Shorter stretches of equal pixels in two frames are chance, not stillness, unless the picture's edge cuts them.
constexpr int least_still_run = 12;

// Above this roughness there are no bands to break up.
constexpr int roughest_dithered = 24;

// The steps to the four neighbours, summed over the channels.
int roughness(const Frame& frame, int x, int y) {
    const Rgba8 left = frame.at(std::max(x - 1, 0), y);
    const Rgba8 right = frame.at(std::min(x + 1, frame.width - 1), y);
    const Rgba8 above = frame.at(x, std::max(y - 1, 0));
    const Rgba8 below = frame.at(x, std::min(y + 1, frame.height - 1));
    const Rgba8 centre = frame.at(x, y);
    int sum = 0;
    for (int i = 0; i < 3; ++i) {
        sum += std::abs(left[i] - centre[i]) + std::abs(right[i] - centre[i]) + std::abs(above[i] - centre[i]) +
               std::abs(below[i] - centre[i]);
    }
    return sum;
}

// Texture hides error. In a soft shadow or glow it shows as streaks, and those are cheap to code well.
float visibility(int roughness) {
    const float masking = static_cast<float>(roughness) / 12;
    return 1 + 14 / (1 + masking * masking * masking);
}

// Bayer's 8x8 matrix: 0 to 63, by position alone, so that the pattern never crawls.
int dither_threshold(int x, int y) {
    const int mixed = x ^ y;
    return (mixed & 1) << 5 | (y & 1) << 4 | (mixed & 2) << 2 | (y & 2) << 1 | (mixed & 4) >> 1 | (y & 4) >> 2;
}

void mark_still(const Frame& frame, const Frame& other, int y, std::vector<uint8_t>& still) {
    still.assign(frame.width, 0);
    const Rgba8* ours = &frame.at(0, y);
    const Rgba8* theirs = &other.at(0, y);
    for (int start = 0, end = 0; start < frame.width; start = ++end) {
        while (end < frame.width && packed(ours[end]) == packed(theirs[end])) ++end;
        if (end - start >= least_still_run || start == 0 || end == frame.width)
            std::fill(still.begin() + start, still.begin() + end, 1);
    }
}

// Evenly spread, and at other places in each frame.
std::vector<Sample> sample_frame(const Frame& frame, int number, size_t stride, std::optional<Rgba8> page) {
    std::vector<Sample> samples;
    for (size_t start = 0; start < frame.pixels.size(); start += stride) {
        const size_t i = start + ((start + number) * 0x9e3779b97f4a7c15 >> 32) % stride;
        if (i >= frame.pixels.size() || !is_solid(frame.pixels[i]) || frame.pixels[i] == page) continue;
        const float weight =
            visibility(roughness(frame, static_cast<int>(i % frame.width), static_cast<int>(i / frame.width)));
        samples.push_back({frame.pixels[i] | Rgba8(0, 0, 0, 255), weight});
    }
    return samples;
}

// By area alone a small red plug on a brown model would turn brown, so crowded parts of the colour cube count less.
void favour_rare_colors(std::vector<Sample>& samples) {
    std::vector<float> crowds(16 * 16 * 16);
    const auto crowd_of = [&](Rgba8 color) -> float& {
        return crowds[color.r / 16 * 256 + color.g / 16 * 16 + color.b / 16];
    };
    for (const Sample& sample : samples) crowd_of(sample.color) += sample.weight;
    for (Sample& sample : samples) sample.weight /= std::cbrt(crowd_of(sample.color));
}

}  // namespace

std::vector<Sample> sample_colors(FrameSequence& sequence, const Rendition& rendition) {
    const auto stride = static_cast<size_t>(
        std::ceil(static_cast<double>(rendition.frames) * rendition.size.x * rendition.size.y / most_samples));
    std::vector<std::vector<Sample>> by_frame(rendition.frames);
    for (int first = 0; first < rendition.frames; first += sequence.batch_size()) {
        const std::vector<SharedFrame> frames = sequence.load(rendition, first, sequence.batch_size());
        tbb::parallel_for(0, static_cast<int>(frames.size()), [&](int i) {
            by_frame[first + i] = sample_frame(*frames[i], first + i, stride, sequence.page());
        });
    }
    std::vector<Sample> all;
    for (const auto& samples : by_frame) all.append_range(samples);
    tbb::parallel_sort(all, [](const Sample& a, const Sample& b) {
        return std::pair(packed(a.color), a.weight) < std::pair(packed(b.color), b.weight);
    });
    std::vector<Sample> merged;
    for (const Sample& sample : all) {
        if (merged.empty() || merged.back().color != sample.color) merged.push_back({sample.color, 0});
        merged.back().weight += sample.weight;
    }
    favour_rare_colors(merged);
    return merged;
}

// Dither is the first thing to go when bytes are short: the coder's own grain then breaks up bands.
Targeter::Targeter(const Palette& palette, std::optional<Rgba8> page, double loss)
    : palette_(palette),
      page_(page),
      exact_(loss == 0),
      dither_strength_(static_cast<float>(std::max(0.0, 1 - 2.2 * loss))),
      recent_(1 << recent_bits) {}

const Targeter::Blend& Targeter::blend_for(Rgba8 color) {
    Blend& blend = recent_[packed(color) * 0x9e3779b1 >> (32 - recent_bits)];
    if (blend.color == packed(color)) return blend;
    blend = {packed(color), palette_.nearest(color)};
    const vec3 miss = vec3(color) - palette_[blend.nearest];
    // A blend must gain more in its mean than it costs in grain, and a miss of one level needs none.
    float least = glm::dot(miss, miss) - 2;
    if (least <= 0) return blend;
    for (const uint8_t other : palette_.neighbours(blend.nearest)) {
        const vec3 step = palette_[other] - palette_[blend.nearest];
        const float share = std::clamp(glm::dot(miss, step) / glm::dot(step, step), 0.0f, 0.5f);
        const float error = color_error(miss, share * step) + 0.1f * share * (1 - share) * glm::dot(step, step);
        if (error >= least) continue;
        least = error;
        blend.other = other;
        blend.share = static_cast<uint8_t>(std::lround(64 * share));
    }
    return blend;
}

// A pixel that is about to stand still is drawn exactly and then left alone. So whatever the coder did to it while
// it moved leaves no trail, and a still backdrop is the same in every frame.
void Targeter::add_row(const FrameWindow& window, int y, int left, std::span<const uint8_t> shown,
                       std::vector<Target>& targets) {
    const Frame& frame = *window.frame;
    mark_still(frame, *window.before, y, was_still_);
    mark_still(frame, *window.after, y, stays_still_);
    for (int x = left; x < left + static_cast<int>(shown.size()); ++x) {
        const Rgba8 pixel = frame.at(x, y);
        const uint8_t behind = shown[x - left];
        const bool covered = behind != palette_.transparent();
        if (!is_solid(pixel) || (was_still_[x] != 0 && !window.fresh)) {
            targets.push_back({covered ? palette_[behind] : no_color, Target::forbidden, 0});
            continue;
        }
        Target target{pixel, Target::forbidden, Target::forbidden};
        if (pixel != page_) {
            const int rough = roughness(frame, x, y);
            const bool still = was_still_[x] != 0 || stays_still_[x] != 0;
            const bool exact = exact_ || still;
            // A still pixel's colour must not depend on neighbours, which may be moving.
            const bool dithered = still || (rough < roughest_dithered && dither_strength_ > 0);
            if (exact || dithered) {
                const Blend& blend = blend_for(pixel);
                const vec3 picked =
                    palette_[dithered && blend.share > dither_threshold(x, y) ? blend.other : blend.nearest];
                target.color = exact ? picked : glm::mix(target.color, picked, dither_strength_);
            }
            if (!exact) target.weight = visibility(rough);
        }
        if (covered) target.keep_cost = ghost_penalty * target.weight * color_error(palette_[behind], target.color);
        targets.push_back(target);
    }
}

}  // namespace hoarfrost::inline output::gif
