#include "output/movie/movie.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/error.h"
#include "output/image/codec.h"
#include "output/image/still.h"
#include "output/movie/ffmpeg.h"
#include "output/movie/gif/gif.h"
#include "output/movie/movie_stamp.h"
#include "output/movie/sprite_sheet.h"

namespace hoarfrost::inline output {
namespace {

int largest_side(Format format) { return format == Format::webp ? 16383 : 16384; }

// So that every attempt at a size limit is measured with its stamp.
Encoder stamping(Encoder encoder, Format format, const Path& name, const Provenance& provenance) {
    encoder.encode = [=, encode = encoder.encode](const Rendition& rendition, double loss, PendingFile& file) {
        encode(rendition, loss, file);
        std::string bytes = read_file(file.temporary());
        if (!stamp_movie(format, bytes, provenance)) {
            throw IoError(fmt::format("{}: the encoder left no whole movie", name.string()));
        }
        file.overwrite(bytes);
    };
    return encoder;
}

}  // namespace

void require_possible_movie(Format format, ivec2 size, size_t frame_count, const MovieOptions& options) {
    if (const int most = largest_side(format); std::max(size.x, size.y) > most) {
        throw InputError(fmt::format("a movie in this format is at most {} pixels a side, but the frames are {}x{}",
                                     most, size.x, size.y));
    }
    if (format == Format::sheet) sprite_grid(size, frame_count);
    if (!(options.fps >= 0.01 && options.fps <= 1000)) {
        throw InputError(fmt::format("a movie's frame rate must be between 0.01 and 1000, but is {:g}", options.fps));
    }
    const auto frames = static_cast<double>(frame_count);
    if (!options.max_seconds || frames / options.fps <= *options.max_seconds + 1e-6) return;
    throw InputError(fmt::format(
        "{} frames at {:g} fps last {:.4g} s, but {:g} s is the most allowed: use at most {:g} frames, or {:g} fps",
        frame_count, options.fps, frames / options.fps, *options.max_seconds,
        std::floor(*options.max_seconds * options.fps), std::ceil(frames / *options.max_seconds)));
}

Written write_movie(const std::vector<Path>& frames, const OutputSpec& spec, const MovieOptions& options,
                    const std::atomic<bool>& stop) {
    const Format format = format_of(spec.path);
    if (!is_movie(format))
        throw InputError(fmt::format("{}: a movie must be a GIF, WebP, APNG, MP4, WebM or MOV", spec.path.string()));
    require_possible_movie(format, options.size, frames.size(), options);
    FrameSequence sequence(frames, options, stop);
    require_possible_movie(format, sequence.size(), frames.size(), options);
    if (format == Format::sheet) return write_sprite_sheet(sequence, spec, options.provenance);
    Rendition whole{sequence.size(), static_cast<int>(frames.size())};
    // Browsers stretch a delay of 10 ms or less to 100.
    constexpr int fastest_gif = 50, fastest_image = 90;
    if (format == Format::gif) whole.frames = std::min(whole.frames, most_gif_frames(sequence.seconds()));
    if (format == Format::webp || format == Format::apng) {
        whole.frames = static_cast<int>(std::clamp<double>(sequence.seconds() * fastest_image + 1e-6, 1, whole.frames));
    }
    const Encoder encoder = stamping(
        format == Format::gif ? gif_encoder(sequence) : video_encoder(format, sequence, spec.path, options.provenance),
        format, spec.path, options.provenance);
    Written written = write_fitted(encoder, whole, sequence.seconds(), with_fixed_size(spec, options));
    if (const size_t dropped = frames.size() - whole.frames; dropped > 0) {
        written.given_up =
            fmt::format("Browsers play this format at {} frames a second at most, so {} of {} were dropped.{}{}",
                        format == Format::gif ? fastest_gif : fastest_image, dropped, frames.size(),
                        written.given_up.empty() ? "" : " ", written.given_up);
    }
    written.size = coded_size(format, written.size);
    return written;
}

Written write_poster(const Path& frame, const OutputSpec& spec, const MovieOptions& options) {
    const std::atomic<bool> never{false};
    FrameSequence sequence({frame}, options, never);
    const Frame poster = *sequence.load({sequence.size()}, 0, 1).front();
    switch (format_of(spec.path)) {
        case Format::jpeg:
            return write_jpeg(poster, with_fixed_size(spec, options), {});
        case Format::png: {
            const std::string bytes = encode_png(poster, !sequence.has_alpha(), {});
            write_lossless(spec, bytes);
            return {bytes.size(), sequence.size()};
        }
        default:
            throw InputError(fmt::format("{}: a poster must be a PNG or a JPEG", spec.path.string()));
    }
}

}  // namespace hoarfrost::inline output
