#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "output/image/pixels.h"
#include "output/size_fit.h"

namespace hoarfrost::inline output {

using SharedFrame = std::shared_ptr<const Frame>;

// The frame files of a movie, checked. As many as fit a fixed budget stay decoded; the rest are read again on demand.
class FrameSequence {
public:
    static constexpr size_t cache_bytes = size_t{192} << 20;

    // Reads every file. Throws InputError naming those that are missing, empty, damaged or of another size.
    FrameSequence(std::vector<Path> files, const MovieOptions& options, const std::atomic<bool>& stop);

    // With `options.size` applied.
    ivec2 size() const { return size_; }
    int frame_count() const { return static_cast<int>(files_.size()); }
    double seconds() const { return static_cast<double>(files_.size()) / fps_; }
    bool has_alpha() const { return has_alpha_; }
    // The flat colour that surrounds the subject, if there is one. It may be transparent.
    std::optional<Rgba8> page() const { return page_; }
    const std::atomic<bool>& stop() const { return stop_; }

    // Up to `count` frames of the rendition from `first` on, read and scaled in parallel.
    std::vector<SharedFrame> load(const Rendition& rendition, int first, int count);
    // The count that keeps every thread busy within a bounded amount of memory.
    int batch_size() const;

private:
    Frame read(size_t index) const;

    std::vector<Path> files_;
    std::vector<std::string> fingerprints_;
    std::function<void(Frame&, size_t)> dress_;
    double fps_;
    ViewTransform view_;
    const std::atomic<bool>& stop_;
    ivec2 file_size_{0};
    ivec2 size_{0};
    bool has_alpha_ = false;
    std::optional<Rgba8> page_;
    std::vector<SharedFrame> decoded_;
    std::vector<SharedFrame> scaled_;  // to the size last asked for
    ivec2 scaled_size_{0};
};

// Hands out a rendition's frames one at a time, reading them in parallel batches.
class FrameReader {
public:
    FrameReader(FrameSequence& sequence, const Rendition& rendition) : sequence_(sequence), rendition_(rendition) {}

    SharedFrame frame(int index) {
        if (index < first_ || index >= first_ + static_cast<int>(batch_.size())) {
            first_ = index;
            batch_ = sequence_.load(rendition_, first_, sequence_.batch_size());
        }
        return batch_[index - first_];
    }

private:
    FrameSequence& sequence_;
    Rendition rendition_;
    int first_ = 0;
    std::vector<SharedFrame> batch_;
};

}  // namespace hoarfrost::inline output
