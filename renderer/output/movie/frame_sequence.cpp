#include "output/movie/frame_sequence.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "output/image/frame_file.h"

namespace hoarfrost::inline output {
namespace {

constexpr size_t most_faults_listed = 20;

size_t frames_in_cache(ivec2 size) { return FrameSequence::cache_bytes / (sizeof(Rgba8) * size.x * size.y); }

// The value that occurs most, and how often.
template <class Value>
std::pair<Value, size_t> commonest(const std::vector<Value>& values) {
    std::map<Value, size_t> counts;
    for (const Value& value : values) ++counts[value];
    return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
}

std::optional<uint32_t> border_color(const Frame& frame) {
    std::vector<uint32_t> border;
    for (int x = 0; x < frame.width; ++x)
        border.insert(border.end(), {packed(frame.at(x, 0)), packed(frame.at(x, frame.height - 1))});
    for (int y = 0; y < frame.height; ++y)
        border.insert(border.end(), {packed(frame.at(0, y)), packed(frame.at(frame.width - 1, y))});
    const auto [color, count] = commonest(border);
    return 3 * count > border.size() ? std::optional(color) : std::nullopt;
}

struct Survey {
    std::string fault;
    std::pair<int, int> size;
    std::optional<uint32_t> border;
    bool has_alpha = false;
};

// The size that the frames share. Throws InputError unless all are sound and of one size.
ivec2 common_size(const std::vector<Path>& files, const std::vector<Survey>& surveys) {
    std::vector<std::pair<int, int>> sizes;
    for (const Survey& survey : surveys) {
        if (survey.fault.empty()) sizes.push_back(survey.size);
    }
    const auto usual = sizes.empty() ? std::pair(0, 0) : commonest(sizes).first;
    std::string list;
    size_t faults = 0;
    for (size_t i = 0; i < files.size(); ++i) {
        const Survey& survey = surveys[i];
        if (survey.fault.empty() && survey.size == usual) continue;
        if (++faults > most_faults_listed) continue;
        list += "\n  " + (survey.fault.empty()
                              ? fmt::format("{} is {}x{}, but the others are {}x{}", files[i].string(),
                                            survey.size.first, survey.size.second, usual.first, usual.second)
                              : survey.fault);
    }
    if (faults > most_faults_listed) list += fmt::format("\n  and {} more", faults - most_faults_listed);
    if (faults > 0) throw InputError(fmt::format("{} of the {} frames cannot be used:{}", faults, files.size(), list));
    return {usual.first, usual.second};
}

}  // namespace

FrameSequence::FrameSequence(std::vector<Path> files, const MovieOptions& options, const std::atomic<bool>& stop)
    : files_(std::move(files)),
      fingerprints_(options.frame_fingerprints),
      dress_(options.dress),
      fps_(options.fps),
      view_(options.view),
      stop_(stop),
      decoded_(files_.size()) {
    if (files_.empty()) throw InputError("there are no frames to encode");
    std::vector<Survey> surveys(files_.size());
    tbb::parallel_for(size_t{0}, files_.size(), [&](size_t i) {
        throw_if_stopped(stop_);
        try {
            Frame frame = read(i);
            surveys[i] = {"",
                          {frame.width, frame.height},
                          border_color(frame),
                          std::ranges::any_of(frame.pixels, [](Rgba8 pixel) { return pixel.a != 255; })};
            if (i < frames_in_cache(size_of(frame))) decoded_[i] = std::make_shared<Frame>(std::move(frame));
        } catch (const InputError& error) {
            surveys[i].fault = error.what();
        }
    });
    file_size_ = common_size(files_, surveys);
    size_ = complete_size(options.size, file_size_);

    std::vector<uint32_t> borders;
    for (const Survey& survey : surveys) {
        has_alpha_ = has_alpha_ || survey.has_alpha;
        if (survey.border) borders.push_back(*survey.border);
    }
    if (!borders.empty()) page_ = std::bit_cast<Rgba8>(commonest(borders).first);
}

Frame FrameSequence::read(size_t index) const {
    Frame frame = read_frame(files_[index], view_, fingerprints_.empty() ? "" : fingerprints_[index]);
    if (dress_) dress_(frame, index);
    return frame;
}

int FrameSequence::batch_size() const {
    const auto wanted = static_cast<size_t>(2) * tbb::this_task_arena::max_concurrency();
    return static_cast<int>(std::clamp<size_t>(frames_in_cache(glm::max(size_, file_size_)) / 2, 2, wanted));
}

std::vector<SharedFrame> FrameSequence::load(const Rendition& rendition, int first, int count) {
    if (std::exchange(scaled_size_, rendition.size) != rendition.size) scaled_.assign(files_.size(), nullptr);
    const Rgba8 padding = page_.value_or(Rgba8(0, 0, 0, has_alpha_ ? 0 : 255));
    std::vector<SharedFrame> frames(std::clamp(rendition.frames - first, 0, count));
    tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
        throw_if_stopped(stop_);
        const size_t index = (first + i) * files_.size() / rendition.frames;
        SharedFrame& frame = frames[i];
        frame = scaled_[index] ? scaled_[index] : decoded_[index];
        if (!frame) frame = std::make_shared<Frame>(read(index));
        if (size_of(*frame) == rendition.size) return;
        frame = std::make_shared<Frame>(fit_into(*frame, rendition.size, padding));
        if (index < frames_in_cache(rendition.size)) scaled_[index] = frame;
    });
    return frames;
}

}  // namespace hoarfrost::inline output
