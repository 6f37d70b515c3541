#include "batch/render.h"

#include <algorithm>

#include <fmt/format.h>

#include "batch/films.h"
#include "batch/guard.h"
#include "batch/pipeline.h"
#include "batch/survey.h"
#include "batch/wording.h"
#include "core/log.h"
#include "output/atomic_file.h"
#include "output/still.h"

namespace hoarfrost {
namespace {

void fill_gaps(Job& job, const std::vector<Gap>& gaps, Progress& progress, const std::atomic<bool>& stop) {
    const auto write = [&](Picture&& picture, FrameReport&& report) {
        const Stopwatch clock;
        auto gap = std::ranges::lower_bound(gaps, report.frame, {}, &Gap::frame);
        for (; gap != gaps.end() && gap->frame == report.frame; ++gap) {
            throw_if_stopped(stop);
            const Path& file = report.files.emplace_back(gap->file());
            const std::string given_up =
                write_still(file, picture, *gap->sequence, job.fingerprint(gap->frame, *gap->sequence));
            if (!given_up.empty()) progress.note(fmt::format("{}: {}", shown(file), given_up));
        }
        report.write_seconds = clock.seconds();
        progress.frame_written(report);
    };
    run_pipeline(
        job.renderer(), job.scene().render.size, frames_of(gaps), write,
        [&](double frames) { progress.advance(frames); }, stop);
}

std::vector<const OutputSpec*> films_to_make(const Job& job, bool force, Progress& progress) {
    if (!force) protect_foreign_films(job);
    std::vector<const OutputSpec*> films;
    for (const OutputSpec& film : job.films()) {
        if (!force && film_is_current(job, film)) {
            progress.note(fmt::format("{} is up to date", shown(film.path)));
            continue;
        }
        require_encoder(format_of(film.path));
        films.push_back(&film);
        if (job.scene().frames.size() == 1 || std::ranges::includes(job.frames(), job.scene().frames)) continue;
        warn(fmt::format("{} will hold frames {} of the scene's {}; --frames-only leaves the film alone",
                         shown(film.path), format_frames(job.frames()), format_frames(job.scene().frames)));
    }
    return films;
}

}  // namespace

std::vector<Path> render_job(Job& job, const RenderOptions& options, Progress& progress,
                             const std::atomic<bool>& stop) {
    const FrameList frames = shard_frames(job.renderer().blocks(job.frames()), options.shard);
    const bool with_films = options.shard.count == 1 && !options.frames_only && job.makes_films();
    const std::vector<Gap> gaps = plan_work(job, frames, options.force, stop);
    std::vector<const OutputSpec*> films;
    if (with_films) films = films_to_make(job, options.force, progress);

    std::vector<Path> files;
    files.reserve(films.size() + gaps.size());
    for (const OutputSpec* film : films) files.push_back(film->path);
    for (const Gap& gap : gaps) files.push_back(gap.file());
    prepare_folders(files);

    const size_t to_render = frames_of(gaps).size();
    progress.start(to_render, frames.size() - to_render);
    if (frames.empty()) progress.note("this shard has no frames");
    fill_gaps(job, gaps, progress, stop);
    for (const OutputSpec* film : films) make_film(job, *film, progress, stop);
    if (!with_films && !job.films().empty()) {
        progress.note(
            job.makes_films()
                ? "films are left to a last run without --shard or --frames-only"
                : "films are left to a run of all the scene's frames; for a film of only these, name it with -o");
    }

    // A worker may have been killed beside us, or in a folder where nothing was left to do.
    std::set<Path> folders;
    for (const auto& outputs : {job.sequences(), job.films()}) {
        for (const OutputSpec& output : outputs) folders.insert(absolute(output.path).parent_path());
    }
    for (const Path& folder : folders) clear_abandoned_files(folder);
    progress.finish();

    std::vector<Path> results;
    for (const OutputSpec& output : job.scene().outputs) {
        if (frames.empty() || is_film(format_of(output.path))) continue;
        results.push_back(frames.size() == 1 ? frame_path(output.path, frames.front()) : output.path);
    }
    for (const OutputSpec& film : job.films()) {
        if (with_films) results.push_back(film.path);
    }
    return results;
}

}  // namespace hoarfrost
