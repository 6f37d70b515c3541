#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/stop.h"
#include "output/image/pixels.h"
#include "output/stamp.h"
#include "post/view_transform.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline output {

struct MovieOptions {
    double fps = 25;
    ViewTransform view;  // for EXR frames
    // Frames are scaled to fit and padded with the page colour. A side of 0 follows the frames' shape.
    ivec2 size{0};
    std::optional<double> max_seconds;  // a longer movie is refused, never cut
    Provenance provenance;
    std::vector<std::string> frame_fingerprints;      // that the files must carry, if they are a job's own
    std::function<void(Frame&, size_t index)> dress;  // may be empty
};

struct Written {
    uint64_t bytes = 0;
    ivec2 size{0};
    int frames = 1;
    std::string given_up;  // a sentence on what fitting max_size cost, or empty
};

inline bool needs_ffmpeg(Format format) { return is_movie(format) && format != Format::gif && format != Format::sheet; }

// Throws InputError if the format needs ffmpeg, and that or its codec is not installed.
void require_encoder(Format format);

// Throws InputError for a frame rate, a duration or a picture that the movie cannot have. write_movie checks this too.
void require_possible_movie(Format format, ivec2 size, size_t frame_count, const MovieOptions& options);

// Encodes PNG, JPEG or EXR files, in order, to `spec.path`, whole or not at all. Runs on the caller's TBB arena.
// A side given in `options.size` implies `spec.keep_dimensions`. Throws InputError naming the frames that are missing,
// empty, damaged or of another size, or saying what would fit if `spec.max_size` cannot be met; IoError; Stopped.
Written write_movie(const std::vector<Path>& frames, const OutputSpec& spec, const MovieOptions& options,
                    const std::atomic<bool>& stop);

// One frame file as a PNG or JPEG at `spec.path`, scaled and padded as a movie's frames are.
Written write_poster(const Path& frame, const OutputSpec& spec, const MovieOptions& options);

}  // namespace hoarfrost::inline output
