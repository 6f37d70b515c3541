#include "batch/commands/render.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include "batch/format.h"
#include "batch/job/movies.h"
#include "batch/job/pipeline.h"
#include "core/log.h"
#include "output/image/still.h"
#include "platform/atomic_file.h"
#include "platform/files.h"

namespace hoarfrost {
namespace {

// A long job gives the user time to put a file of their own in the way, so each is asked for again as its turn comes.
void confirm_claim(const Path& file, const OutputSpec& output, const Force& force) {
    require_replaceable({claim_on(file, output)}, force);
}

// Leaves the gaps that only tracing can fill.
void copy_from_donors(const Job& job, RenderPlan& plan, const std::atomic<bool>& stop) {
    tbb::parallel_for_each(plan.gaps, [&](Gap& gap) {
        throw_if_stopped(stop);
        if (gap.donor.empty()) return;
        confirm_claim(gap.file(), *gap.sequence, plan.force);
        if (fill_from(gap.donor, gap, job)) gap.sequence = nullptr;
    });
    std::erase_if(plan.gaps, [](const Gap& gap) { return gap.sequence == nullptr; });
}

void trace_gaps(Job& job, const RenderPlan& plan, Progress& progress, const std::atomic<bool>& stop) {
    const auto write = [&](Picture&& picture, FrameReport&& report) {
        const Stopwatch clock;
        std::map<std::string, Path> written;  // by fingerprint, so that a film's frame is not encoded again
        const std::span gaps(std::ranges::lower_bound(plan.gaps, report.frame, {}, &Gap::frame),
                             std::ranges::upper_bound(plan.gaps, report.frame, {}, &Gap::frame));
        for (const Gap& gap : gaps) {
            throw_if_stopped(stop);
            const Path& file = report.files.emplace_back(gap.file());
            confirm_claim(file, *gap.sequence, plan.force);
            const Provenance provenance = job.provenance(gap.frame, *gap.sequence);
            const auto [twin, is_first] = written.try_emplace(provenance.fingerprint, file);
            if (!is_first && fill_from(twin->second, gap, job)) continue;
            const std::string given_up = write_still(file, picture, *gap.sequence, provenance);
            if (!given_up.empty()) progress.note(fmt::format("{}: {}", display_path(file), given_up));
        }
        report.write_seconds = clock.seconds();
        progress.frame_written(report);
    };
    run_pipeline(
        job.renderer(), job.scene().render.size, frames_of(plan.gaps), write,
        [&](double frames) { progress.advance(frames); }, stop);
}

std::vector<const OutputSpec*> films_to_make(const Job& job, const Force& force) {
    std::vector<const OutputSpec*> films;
    std::vector<Claim> claims;
    for (const OutputSpec& film : job.films()) {
        if (!force.covers(film.path) && film_is_current(job, film)) continue;
        films.push_back(&film);
        claims.push_back(claim_on(film.path, film));
    }
    require_replaceable(claims, force);
    for (const OutputSpec* film : films) {
        require_encoder(format_of(film->path));
        if (job.scene().frames.size() == 1 || std::ranges::includes(job.frames(), job.scene().frames)) continue;
        warn(fmt::format("{} will hold frames {} of the scene's {}; --frames-only leaves the film alone",
                         display_path(film->path), format_frames(job.frames()), format_frames(job.scene().frames)));
    }
    return films;
}

}  // namespace

RenderPlan plan_render(Job& job, const RenderOptions& options, const std::atomic<bool>& stop) {
    RenderPlan plan{options.force, shard_frames(job.renderer().blocks(job.frames()), options.shard)};
    plan.with_films = options.shard.count == 1 && !options.frames_only && job.makes_films();
    if (plan.with_films) plan.films = films_to_make(job, options.force);
    plan.gaps = plan_frames(job, plan.frames, options.force, stop);
    if (std::ranges::any_of(plan.gaps, [](const Gap& gap) { return gap.donor.empty(); })) job.renderer().decode();
    return plan;
}

std::vector<Path> render_job(Job& job, RenderPlan plan, Progress& progress, const std::atomic<bool>& stop) {
    const FrameList& frames = plan.frames;
    const bool with_films = plan.with_films;
    std::vector<Path> files;
    for (const OutputSpec& film : job.films()) {
        const bool is_due = std::ranges::count(plan.films, &film) > 0;
        if (is_due) files.push_back(film.path);
        if (with_films && !is_due) progress.note(fmt::format("{} is up to date", display_path(film.path)));
    }
    for (const Gap& gap : plan.gaps) files.push_back(gap.file());
    prepare_folders(files);

    copy_from_donors(job, plan, stop);
    const size_t to_render = frames_of(plan.gaps).size();
    progress.start(to_render, frames.size() - to_render);
    if (frames.empty()) progress.note("this shard has no frames");
    trace_gaps(job, plan, progress, stop);
    for (const OutputSpec* film : plan.films) {
        confirm_claim(film->path, *film, plan.force);
        make_film(job, *film, progress, stop);
    }
    if (!plan.films.empty()) drop_spare_frames(job);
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
