#include "godot/curve_fit.h"

#include <algorithm>

namespace hoarfrost::inline godot {
namespace {

using glm::dvec2;
using glm::dvec4;

// Through fewer, a curve proves little and saves little.
constexpr size_t least_eased_samples = 6;

// From its first sample to its last.
class Stretch {
public:
    explicit Stretch(std::span<const Sample> samples)
        : samples_(samples), start_(samples.front().value), chord_(samples.back().value - start_) {}

    double error(dvec2 ease) const {
        double most = 0;
        for (const Sample& sample : samples_) {
            const double t = time_of(sample);
            const dvec4 off = glm::abs(start_ + chord_ * (glm::dot(weights(t), ease) + t * t * t) - sample.value);
            most = std::max({most, off.x, off.y, off.z, off.w});
        }
        return most;
    }

    // By least squares. It is kept from overshooting, so that a value stays within its bounds.
    std::optional<dvec2> best_ease() const {
        if (samples_.size() < least_eased_samples || chord_ == dvec4(0)) return {};
        glm::dmat2 normal(0);
        dvec2 sums(0);
        for (const Sample& sample : samples_) {
            const double t = time_of(sample),
                         share = glm::dot(sample.value - start_, chord_) / glm::dot(chord_, chord_);
            normal += glm::outerProduct(weights(t), weights(t));
            sums += weights(t) * (share - t * t * t);
        }
        return glm::round(glm::clamp(glm::inverse(normal) * sums, 0.0, 1.0) * 1e4) / 1e4 + 0.0;
    }

    static constexpr dvec2 straight{1 / 3.0, 2 / 3.0};

private:
    double time_of(const Sample& sample) const {
        return static_cast<double>(sample.frame - samples_.front().frame) /
               (samples_.back().frame - samples_.front().frame);
    }
    static dvec2 weights(double t) { return 3 * t * (1 - t) * dvec2(1 - t, t); }

    std::span<const Sample> samples_;
    dvec4 start_, chord_;
};

}  // namespace

// Each key reaches as far as it can, which is found by doubling and then halving the step.
std::vector<FittedKey> fit_keys(std::span<const Sample> samples, double tolerance) {
    std::vector<FittedKey> keys{{0}};
    while (keys.back().sample + 1 < samples.size()) {
        const size_t first = keys.back().sample;
        const auto reach = [&](bool may_ease) {
            FittedKey best{first + 1};
            bool grows = true;
            for (size_t step = 1; step > 0; step = grows ? 2 * step : step / 2) {
                const size_t last = std::min(best.sample + step + (may_ease && !best.ease ? least_eased_samples : 0),
                                             samples.size() - 1);
                const Stretch stretch(samples.subspan(first, last - first + 1));
                const std::optional<dvec2> ease = may_ease ? stretch.best_ease() : std::nullopt;
                const bool fits = last > best.sample && may_ease == ease.has_value() &&
                                  stretch.error(ease.value_or(Stretch::straight)) <= tolerance;
                if (fits) best = {last, ease};
                grows &= fits;
            }
            return best;
        };
        const FittedKey straight = reach(false), eased = reach(true);
        const FittedKey& further = eased.sample > straight.sample + 2 ? eased : straight;
        keys.back().ease = further.ease;
        keys.push_back({further.sample});
    }
    // Before the first key and after the last, a value holds.
    const auto holds = [&](size_t key) {
        return samples[keys[key].sample].value == samples[keys[key + 1].sample].value;
    };
    if (keys.size() > 2 && holds(keys.size() - 2)) keys.pop_back();
    if (keys.size() > 2 && holds(0)) keys.erase(keys.begin());
    return keys;
}

}  // namespace hoarfrost::inline godot
