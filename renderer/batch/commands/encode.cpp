#include "batch/commands/encode.h"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "batch/format.h"
#include "core/error.h"
#include "output/inspection.h"
#include "platform/files.h"

namespace hoarfrost::inline batch {
namespace {

FrameList frames_on_disk(const Path& pattern) {
    const size_t start = split_pattern(pattern).before.size();
    FrameList frames;
    for (const Path& file : list_folder(pattern.parent_path())) {
        const std::string name = file.filename().string();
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

// Frames that are not ours, or were retouched, say nothing of their shot and join any.
void require_one_shot(const Path& pattern, const FrameList& frames) {
    std::vector<Inspection> found(frames.size());
    tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) { found[i] = inspect(frame_path(pattern, frames[i])); });
    std::map<std::string, FrameList> by_shot;
    for (size_t i = 0; i < frames.size(); ++i) {
        const std::string& shot = found[i].provenance.shot;
        if (found[i].state == Inspection::State::ours && shot != Provenance::none) by_shot[shot].push_back(frames[i]);
    }
    if (by_shot.size() < 2) return;
    std::map<int, std::string> lists;
    for (const auto& [shot, list] : by_shot) lists[list.front()] = format_frames(list);
    std::string text;
    for (const auto& [first, list] : lists) text += "\n  frames " + list;
    throw InputError(
        fmt::format("{} mixes frames of different scenes, settings or builds:{}\n"
                    "Choose one set with -f, or render them all again.",
                    display_path(pattern), text));
}

}  // namespace

FrameList find_frames(const Path& pattern) {
    FrameList frames = frames_on_disk(pattern);
    if (frames.empty()) throw InputError(fmt::format("no file matches {}", display_path(pattern)));
    std::string missing;
    for (size_t i = 1; i < frames.size(); ++i) {
        const int first = frames[i - 1] + 1;
        const int last = frames[i] - 1;
        if (first > last) continue;
        missing += fmt::format("{}{}", missing.empty() ? "" : ",", first);
        if (last > first) missing += fmt::format("-{}", last);
    }
    if (missing.empty()) return frames;
    throw InputError(fmt::format("{} has gaps: missing frames {}; to encode only those there are, add -f {}",
                                 display_path(pattern), missing, format_frames(frames)));
}

void encode(const EncodeRequest& request, Progress& progress, const std::atomic<bool>& stop) {
    if (!has_frame_number(request.pattern)) {
        throw InputError(
            fmt::format("{} holds no frame number; write it as ####, %04d or $F4", display_path(request.pattern)));
    }
    const FrameList numbers = request.frames ? *request.frames : find_frames(request.pattern);
    std::vector<Path> frames;
    frames.reserve(numbers.size());
    for (const int frame : numbers) frames.push_back(frame_path(request.pattern, frame));
    const auto options = [&](const Deliverable& terms) {
        return MovieOptions{request.fps, request.view, terms.size, terms.max_seconds};
    };

    std::vector<Path> files;
    std::vector<Claim> claims;
    bool joins_frames = false;
    for (const auto& [output, terms] : request.deliveries) {
        files.push_back(output.path);
        claims.push_back({output.path});
        if (is_movie(terms.format)) {
            joins_frames = true;
            require_encoder(terms.format);
            require_possible_movie(terms.format, terms.size, frames.size(), options(terms));
        } else if (terms.format == Format::exr || has_frame_number(output.path)) {
            throw InputError(
                fmt::format("cannot encode to {}: name a movie, or one PNG or JPEG", display_path(output.path)));
        }
    }
    Inputs inputs(frames);
    inputs.add(request.other_inputs);
    inputs.protect_from(files);
    require_replaceable(claims, request.force);
    if (joins_frames) require_one_shot(request.pattern, numbers);
    prepare_folders(files);

    for (const auto& [output, terms] : request.deliveries) {
        const Stopwatch clock;
        require_replaceable({{output.path}}, request.force);
        const Written written = is_movie(terms.format) ? write_movie(frames, output, options(terms), stop)
                                                       : write_poster(frames.front(), output, options(terms));
        progress.movie_written(output.path, written, clock.seconds());
    }
    progress.finish();
}

}  // namespace hoarfrost::inline batch
