#include "batch/encode.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "batch/guard.h"
#include "batch/wording.h"
#include "core/error.h"
#include "output/film_mark.h"
#include "output/still.h"

namespace hoarfrost {
namespace {

FrameList frames_on_disk(const Path& pattern) {
    const size_t start = split_pattern(pattern).before.size();
    FrameList frames;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(absolute(pattern).parent_path(), ignored)) {
        const std::string name = entry.path().filename();
        const size_t after = split_pattern(pattern).after.size();
        if (name.size() <= start + after) continue;
        int frame = 0;
        std::from_chars(name.data() + start, name.data() + name.size() - after, frame);
        const bool in_range = frame >= -max_frame_number && frame <= max_frame_number;
        if (in_range && frame_path(pattern, frame).filename() == name) frames.push_back(frame);
    }
    std::ranges::sort(frames);
    return frames;
}

}  // namespace

FrameList find_frames(const Path& pattern) {
    FrameList frames = frames_on_disk(pattern);
    if (frames.empty()) throw InputError(fmt::format("no file matches {}", shown(pattern)));
    std::string gaps;
    for (size_t i = 1; i < frames.size(); ++i) {
        const int first = frames[i - 1] + 1;
        const int last = frames[i] - 1;
        if (first > last) continue;
        gaps += fmt::format("{}{}", gaps.empty() ? "" : ",", first);
        if (last > first) gaps += fmt::format("-{}", last);
    }
    if (gaps.empty()) return frames;
    throw InputError(fmt::format("{} has gaps: missing frames {}; to encode only those there are, add -f {}",
                                 shown(pattern), gaps, format_frames(frames)));
}

void encode(const EncodeRequest& request, Progress& progress, const std::atomic<bool>& stop) {
    if (!has_frame_number(request.pattern)) {
        throw InputError(
            fmt::format("{} holds no frame number; write it as ####, %04d or $F4", shown(request.pattern)));
    }
    std::vector<Path> frames;
    for (const int frame : request.frames ? *request.frames : find_frames(request.pattern)) {
        frames.push_back(frame_path(request.pattern, frame));
    }
    const auto options = [&](const Deliverable& terms) {
        return FilmOptions{request.fps, request.view, terms.size, terms.max_seconds};
    };

    std::vector<Path> files;
    std::vector<Path> foreign;
    for (const auto& [output, terms] : request.deliveries) {
        files.push_back(output.path);
        if (is_film(terms.format)) {
            require_encoder(terms.format);
            require_duration(frames.size(), options(terms));
            if (!request.force && is_foreign_film(output.path)) foreign.push_back(output.path);
        } else if (terms.format == Format::exr || has_frame_number(output.path)) {
            throw InputError(fmt::format("cannot encode to {}: name a film, or one PNG or JPEG", shown(output.path)));
        } else if (!request.force && inspect(output.path).state == Inspection::State::foreign) {
            foreign.push_back(output.path);
        }
    }
    protect_inputs(files, frames);
    refuse_foreign(foreign);
    prepare_folders(files);

    for (const auto& [output, terms] : request.deliveries) {
        const Stopwatch clock;
        const Written written = is_film(terms.format) ? write_film(frames, output, options(terms), stop)
                                                      : write_poster(frames.front(), output, options(terms));
        progress.film_written(output.path, written, clock.seconds());
    }
    progress.finish();
}

}  // namespace hoarfrost
