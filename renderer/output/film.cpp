#include "output/film.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/error.h"
#include "output/gif/gif.h"
#include "output/video.h"

namespace hoarfrost {

void require_duration(size_t frame_count, const FilmOptions& options) {
    if (!(options.fps >= 0.01 && options.fps <= 1000)) {
        throw InputError(fmt::format("a film's frame rate must be between 0.01 and 1000, but is {:g}", options.fps));
    }
    const auto frames = static_cast<double>(frame_count);
    if (!options.max_seconds || frames / options.fps <= *options.max_seconds + 1e-6) return;
    throw InputError(fmt::format(
        "{} frames at {:g} fps last {:.4g} s, but {:g} s is the most allowed: use at most {:g} frames, or {:g} fps",
        frame_count, options.fps, frames / options.fps, *options.max_seconds,
        std::floor(*options.max_seconds * options.fps), std::ceil(frames / *options.max_seconds)));
}

Written write_film(const std::vector<Path>& frames, const OutputSpec& spec, const FilmOptions& options,
                   const std::atomic<bool>& stop) {
    const Format format = format_of(spec.path);
    if (!is_film(format))
        throw InputError(fmt::format("{}: a film must be a GIF, WebP, APNG, MP4 or WebM", spec.path.string()));
    require_duration(frames.size(), options);
    Reel reel(frames, options, stop);
    Rendition whole{reel.size(), static_cast<int>(frames.size())};
    if (format == Format::gif) whole.frames = std::min(whole.frames, most_gif_frames(reel.seconds()));
    const Encoder encoder = format == Format::gif ? gif_encoder(reel) : video_encoder(format, reel, spec.path);
    Written written = write_fitted(encoder, whole, reel.seconds(), with_fixed_size(spec, options));
    written.size = coded_size(format, written.size);
    return written;
}

}  // namespace hoarfrost
