#include "output/size_fit.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"

namespace hoarfrost::inline output {
namespace {

constexpr double smooth_fps = 10;
constexpr double least_fps = 5;
constexpr int least_side = 32;
constexpr double close_enough = 0.94;  // of the limit: the rest would buy nothing visible

// To three figures, rounded up, so that the text works as a limit.
std::string format_bytes(uint64_t bytes) {
    uint64_t step = 1;
    while (bytes > 1000 * step) step *= 10;
    const uint64_t rounded = (bytes + step - 1) / step * step;
    const bool mega = rounded >= 1000000;
    return fmt::format("{:g} {}", static_cast<double>(rounded) / (mega ? 1e6 : 1e3), mega ? "MB" : "kB");
}

struct Stage {
    Rendition rendition;
    double max_loss = tolerable_loss;
};

// Ever more visible sacrifices, each giving a smaller file at its greatest loss than the one before.
std::vector<Stage> plan_stages(const Rendition& whole, double seconds, bool keep_dimensions) {
    std::vector<Stage> stages{{whole}};
    Rendition rendition = whole;
    const auto halve_rate_down_to = [&](double fps, double max_loss) {
        while (rendition.frames >= 4 && rendition.frames / seconds >= 2 * fps - 1e-6) {
            rendition.frames = (rendition.frames + 1) / 2;
            stages.push_back({rendition, max_loss});
        }
    };
    halve_rate_down_to(smooth_fps, tolerable_loss);
    for (const float scale : {0.85f, 0.7f, 0.6f, 0.5f, 0.4f, 0.32f, 0.25f}) {
        const ivec2 size = 2 * ivec2(glm::round(vec2(whole.size) * scale / 2.0f));
        if (keep_dimensions || std::min(size.x, size.y) < least_side) break;
        rendition.size = size;
        stages.push_back({rendition});
    }
    stages.push_back({rendition, 1});
    halve_rate_down_to(least_fps, 1);
    return stages;
}

// Sizes seen at several losses, and from them the loss that should give a wanted size.
class SizeCurve {
public:
    struct Point {
        double loss;
        double bytes;
    };

    void add(double loss, double bytes) { points_.push_back({loss, bytes}); }

    // Interpolates the logarithm between the nearest points on either side. With none on a side, goes to that end.
    double loss_for(double bytes, double max_loss) const {
        std::optional<Point> over;
        std::optional<Point> under;
        for (const Point& point : points_) {
            if (point.bytes > bytes && (!over || point.loss > over->loss)) over = point;
            if (point.bytes <= bytes && (!under || point.loss < under->loss)) under = point;
        }
        if (!under) return max_loss;
        if (!over) return 0;
        const double along = std::log(over->bytes / bytes) / std::log(over->bytes / under->bytes);
        return std::lerp(over->loss, under->loss, along);
    }

    std::optional<double> bytes_at(double loss) const {
        const auto point = std::ranges::find(points_, loss, &Point::loss);
        return point == points_.end() ? std::nullopt : std::optional(point->bytes);
    }

private:
    std::vector<Point> points_;
};

class Fitter {
public:
    Fitter(const Encoder& encoder, const OutputSpec& spec, std::vector<Stage> stages)
        : encoder_(encoder),
          spec_(spec),
          limit_(static_cast<double>(spec.max_size.value_or(UINT64_MAX))),
          stages_(std::move(stages)),
          measured_(stages_.size()),
          estimated_(stages_.size()) {}

    Written write() {
        const bool needs_fitting = spec_.max_size && expected_bytes(0, 0) > limit_;
        if (!needs_fitting) measure(0, 0);
        for (size_t stage = needs_fitting ? first_promising_stage() : 0; stage < stages_.size(); ++stage) {
            if (fit_within(stage)) return commit();
        }
        const Stage& last = stages_.back();
        const auto smallest = static_cast<uint64_t>(measure(stages_.size() - 1, last.max_loss));
        throw InputError(fmt::format("{}: cannot be made as small as {}; the least that would fit is {}, with {}",
                                     spec_.path.string(), format_bytes(static_cast<uint64_t>(limit_)),
                                     format_bytes(smallest), sacrifices(last.rendition, last.max_loss)));
    }

private:
    // Encodes for real, and keeps the file if it is the best so far that fits.
    double measure(size_t stage, double loss) {
        if (const auto known = measured_[stage].bytes_at(loss)) return *known;
        auto file = std::make_unique<PendingFile>(spec_.path);
        encoder_.encode(stages_[stage].rendition, loss, *file);
        const uint64_t bytes = std::filesystem::file_size(file->temporary());
        measured_[stage].add(loss, static_cast<double>(bytes));
        if (static_cast<double>(bytes) <= limit_ &&
            (!best_.file || std::pair(stage, loss) < std::pair(best_.stage, best_.loss))) {
            best_ = {std::move(file), stage, loss, bytes};
        }
        return static_cast<double>(bytes);
    }

    double expected_bytes(size_t stage, double loss) {
        if (!encoder_.estimate) return measure(stage, loss);
        if (const auto known = estimated_[stage].bytes_at(loss)) return *known;
        const double bytes = encoder_.estimate(stages_[stage].rendition, loss);
        estimated_[stage].add(loss, bytes);
        return bytes;
    }

    // A bisection that tries the early stages first, because one of them nearly always does.
    size_t first_promising_stage() {
        size_t low = 0;
        size_t high = stages_.size() - 1;
        for (size_t probe = 0; low < high; probe = std::min(2 * low - 1, (low + high) / 2)) {
            if (expected_bytes(probe, stages_[probe].max_loss) <= limit_) {
                high = probe;
            } else {
                low = probe + 1;
            }
        }
        return low;
    }

    // The loss at which the estimate comes to `bytes`.
    double solve_estimate(size_t stage, double bytes) {
        double loss = 0;
        for (int step = 0; step < 6; ++step) {
            loss = estimated_[stage].loss_for(bytes, stages_[stage].max_loss);
            if (std::abs(expected_bytes(stage, loss) / bytes - 1) < 0.012) break;
        }
        return loss;
    }

    // Seeks the least loss that fits. Estimates lead the first tries, corrected by how far off they prove.
    bool fit_within(size_t stage) {
        const double max_loss = stages_[stage].max_loss;
        const double aim = limit_ * (1 + close_enough) / 2;
        const auto found = [&] { return best_.file && best_.stage == stage; };
        const auto settled = [&] {
            return found() && (best_.loss == 0 || static_cast<double>(best_.bytes) >= close_enough * limit_);
        };
        double bias = 1;
        for (int attempt = 0; attempt < 5 && !settled(); ++attempt) {
            const bool guided = encoder_.estimate && attempt < 3;
            const double loss = guided ? solve_estimate(stage, aim / bias) : measured_[stage].loss_for(aim, max_loss);
            const double bytes = measure(stage, loss);
            if (guided) bias = bytes / expected_bytes(stage, loss);
        }
        if (!found()) measure(stage, max_loss);
        return found();
    }

    std::string sacrifices(const Rendition& rendition, double loss) const {
        const Rendition& whole = stages_.front().rendition;
        std::vector<std::string> parts{encoder_.describe(loss)};
        if (rendition.frames != whole.frames)
            parts.push_back(fmt::format("{} frames instead of {}", rendition.frames, whole.frames));
        if (rendition.size != whole.size) {
            parts.push_back(
                fmt::format("{}x{} instead of {}x{}", rendition.size.x, rendition.size.y, whole.size.x, whole.size.y));
        }
        std::erase(parts, "");
        return parts.empty() ? "nothing given up" : fmt::to_string(fmt::join(parts, ", "));
    }

    Written commit() {
        best_.file->commit();
        const Rendition& rendition = stages_[best_.stage].rendition;
        Written written{best_.bytes, rendition.size, rendition.frames};
        if (rendition != stages_.front().rendition || !encoder_.describe(best_.loss).empty()) {
            written.given_up = fmt::format("To fit {} it has {}.", format_bytes(static_cast<uint64_t>(limit_)),
                                           sacrifices(rendition, best_.loss));
        }
        return written;
    }

    struct Attempt {
        std::unique_ptr<PendingFile> file;
        size_t stage = 0;
        double loss = 0;
        uint64_t bytes = 0;
    };

    const Encoder& encoder_;
    const OutputSpec& spec_;
    double limit_;
    std::vector<Stage> stages_;
    std::vector<SizeCurve> measured_;
    std::vector<SizeCurve> estimated_;
    Attempt best_;
};

}  // namespace

Written write_fitted(const Encoder& encoder, const Rendition& whole, double seconds, const OutputSpec& spec) {
    return Fitter(encoder, spec, plan_stages(whole, seconds, spec.keep_dimensions)).write();
}

}  // namespace hoarfrost::inline output
