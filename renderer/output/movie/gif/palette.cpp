#include "output/movie/gif/palette.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include <tbb/parallel_for.h>

namespace hoarfrost::inline output::gif {
namespace {

constexpr int refinements = 6;

float sum_of(vec3 color) { return color.r + color.g + color.b; }

struct Mean {
    glm::dvec3 total{0};
    double weight = 0;

    void add(const Sample& sample) {
        total += glm::dvec3(sample.color) * static_cast<double>(sample.weight);
        weight += sample.weight;
    }
    vec3 color() const { return total / weight; }
};

struct Cluster {
    std::span<Sample> samples;
    vec3 mean;
    vec3 spread{0};  // the weighted error along each channel

    explicit Cluster(std::span<Sample> members) : samples(members) {
        Mean sum;
        for (const Sample& sample : samples) sum.add(sample);
        mean = sum.color();
        if (samples.size() == 1) return;
        for (const Sample& sample : samples)
            spread += sample.weight * (vec3(sample.color) - mean) * (vec3(sample.color) - mean);
    }
};

// A first guess: the cluster with the most error is cut at its mean, across its widest channel, until there are enough.
std::vector<vec3> split_into(std::span<Sample> samples, size_t count) {
    std::vector<Cluster> clusters;
    if (!samples.empty()) clusters.emplace_back(samples);
    while (!clusters.empty() && clusters.size() < count) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, [](const Cluster& c) { return sum_of(c.spread); });
        const float widest = max_component(worst.spread);
        const int channel = worst.spread.g == widest ? 1 : worst.spread.r == widest ? 0 : 2;
        if (widest == 0) break;
        const std::span<Sample> all = worst.samples;
        const auto is_lower = [&](const Sample& sample) { return sample.color[channel] < worst.mean[channel]; };
        const auto lower = static_cast<size_t>(std::partition(all.begin(), all.end(), is_lower) - all.begin());
        if (lower == 0 || lower == all.size()) {
            worst.spread = vec3(0);  // one colour outweighs the rest beyond a float's precision
            continue;
        }
        worst = Cluster(all.first(lower));
        clusters.emplace_back(all.subspan(lower));
    }
    std::vector<vec3> colors(clusters.size());
    std::ranges::transform(clusters, colors.begin(), &Cluster::mean);
    return colors;
}

}  // namespace

Palette::Palette(std::vector<vec3> colors) : colors_(std::move(colors)) {
    std::ranges::sort(colors_, {}, [](vec3 c) { return std::tuple(sum_of(c), c.r, c.g); });
    colors_.erase(std::unique(colors_.begin(), colors_.end()), colors_.end());
    for (size_t sum = 0; sum < first_with_sum_.size(); ++sum) {
        first_with_sum_[sum] = std::ranges::lower_bound(colors_, static_cast<float>(sum), {}, sum_of) - colors_.begin();
    }
}

// Searches outwards by brightness. Colours whose sums differ by d are at least d² / 3 apart, which ends the search.
uint8_t Palette::nearest(vec3 color) const {
    const float sum = sum_of(color);
    const int start = first_with_sum_[static_cast<size_t>(sum)];
    int best = 0;
    float least = infinity;
    const auto in_reach = [&](int index) {
        const float gap = sum_of(colors_[index]) - sum;
        const float error = color_error(colors_[index], color);
        best = error < least ? index : best;
        least = std::min(least, error);
        return gap * gap < 3 * least;
    };
    for (int up = start, down = start - 1; up < size() || down >= 0;) {
        if (up < size()) up = in_reach(up) ? up + 1 : size();
        if (down >= 0) down = in_reach(down) ? down - 1 : -1;
    }
    return static_cast<uint8_t>(best);
}

void Palette::find_neighbours() {
    for (const vec3 color : colors_) {
        std::vector<uint8_t> order(colors_.size());
        std::iota(order.begin(), order.end(), 0);
        const auto end = order.begin() + std::min(size(), most_neighbours + 1);
        std::ranges::partial_sort(order, end, {}, [&](uint8_t i) { return color_error(colors_[i], color); });
        neighbours_.emplace_back(order.begin() + 1, end);
    }
}

// Lloyd's algorithm from the first guess, with the exact colour held in place.
Palette Palette::fit(const std::vector<Sample>& samples, int count, std::optional<Rgba8> exact) {
    std::vector<Sample> free = samples;
    if (exact) std::erase_if(free, [&](const Sample& sample) { return sample.color == *exact; });
    std::vector<vec3> colors = split_into(free, count - (exact ? 1 : 0));
    if (exact || colors.empty()) colors.emplace_back(exact.value_or(Rgba8(0)));

    std::vector<uint8_t> owners(free.size());
    for (int round = 0; round < refinements; ++round) {
        const Palette palette(colors);
        tbb::parallel_for(size_t{0}, free.size(), [&](size_t i) { owners[i] = palette.nearest(free[i].color); });
        std::vector<Mean> means(palette.colors_.size());
        for (size_t i = 0; i < free.size(); ++i) means[owners[i]].add(free[i]);
        colors = palette.colors_;
        for (size_t i = 0; i < colors.size(); ++i) {
            if (means[i].weight > 0 && !(exact && colors[i] == vec3(*exact))) colors[i] = means[i].color();
        }
    }
    for (vec3& color : colors) color = glm::round(color);
    Palette palette(colors);
    palette.find_neighbours();
    return palette;
}

}  // namespace hoarfrost::inline output::gif
