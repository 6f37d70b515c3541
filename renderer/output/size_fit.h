#pragma once

#include <functional>
#include <string>

#include "output/movie/movie.h"
#include "platform/atomic_file.h"

namespace hoarfrost::inline output {

// The frames and dimensions that one attempt keeps.
struct Rendition {
    ivec2 size{0};
    int frames = 1;  // spread evenly over the same duration
    bool operator==(const Rendition&) const = default;
};

// Up to this loss, of 0 to 1, coarser encoding is less visible than fewer frames or a smaller picture.
inline constexpr double tolerable_loss = 0.7;

// A format as fitting sees it. Files shrink as `loss` goes from 0 to 1.
struct Encoder {
    std::function<void(const Rendition& rendition, double loss, PendingFile& file)> encode;
    // Such as "quality 80 instead of 95"; empty if this loss costs nothing.
    std::function<std::string(double loss)> describe;
    // Optional: about the bytes that `encode` would write, found much faster.
    std::function<double(const Rendition& rendition, double loss)> estimate;
};

// Dimensions that were asked for are never given up.
inline OutputSpec with_fixed_size(OutputSpec spec, const MovieOptions& options) {
    spec.keep_dimensions = spec.keep_dimensions || options.size != ivec2(0);
    return spec;
}

// Writes the best encoding that meets `spec.max_size` to `spec.path`. It gives up fine detail first, then half the
// frames, then dimensions. Throws InputError, saying what would fit, if nothing does.
Written write_fitted(const Encoder& encoder, const Rendition& whole, double seconds, const OutputSpec& spec);

}  // namespace hoarfrost::inline output
