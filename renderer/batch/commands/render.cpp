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

namespace hoarfrost::inline batch {
namespace {

// A long job gives the user time to put a file of their own in the way, so each is asked for again as its turn comes.
void confirm_claim(const Path& file, const OutputSpec& output, const Force& force) {
    require_replaceable({claim_on(file, output)}, force);
}

// Leaves the pending frames that only tracing can fill.
void copy_from_donors(const Job& job, RenderPlan& plan, const std::atomic<bool>& stop) {
    tbb::parallel_for_each(plan.pending_frames, [&](PendingFrame& pending) {
        throw_if_stopped(stop);
        if (pending.donor.empty()) return;
        confirm_claim(pending.file(), *pending.sequence, plan.force);
        if (fill_from(pending.donor, pending, job)) pending.sequence = nullptr;
    });
    std::erase_if(plan.pending_frames, [](const PendingFrame& pending) { return pending.sequence == nullptr; });
}

void trace_pending(Job& job, const RenderPlan& plan, Progress& progress, const std::atomic<bool>& stop) {
    const auto write = [&](Picture&& picture, FrameReport&& report) {
        const Stopwatch clock;
        std::map<std::string, Path> written;  // by fingerprint, so that a movie's frame is not encoded again
        const std::span pending_frames(
            std::ranges::lower_bound(plan.pending_frames, report.frame, {}, &PendingFrame::frame),
            std::ranges::upper_bound(plan.pending_frames, report.frame, {}, &PendingFrame::frame));
        for (const PendingFrame& pending : pending_frames) {
            throw_if_stopped(stop);
            const Path& file = report.files.emplace_back(pending.file());
            confirm_claim(file, *pending.sequence, plan.force);
            const Provenance provenance = job.provenance(pending.frame, *pending.sequence);
            const auto [twin, is_first] = written.try_emplace(provenance.fingerprint, file);
            if (!is_first && fill_from(twin->second, pending, job)) continue;
            const std::string given_up = write_still(file, picture, *pending.sequence, provenance,
                                                     job.dressing_of(*pending.sequence), pending.frame);
            if (!given_up.empty()) progress.note(fmt::format("{}: {}", display_path(file), given_up));
        }
        report.write_seconds = clock.seconds();
        progress.frame_written(report);
    };
    run_pipeline(
        job.renderer(), frames_of(plan.pending_frames), write, [&](double frames) { progress.advance(frames); }, stop);
}

std::vector<const OutputSpec*> movies_to_make(const Job& job, const Force& force) {
    std::vector<const OutputSpec*> movies;
    std::vector<Claim> claims;
    for (const OutputSpec& movie : job.movies()) {
        if (!force.covers(movie.path) && movie_is_current(job, movie)) continue;
        movies.push_back(&movie);
        claims.push_back(claim_on(movie.path, movie));
    }
    require_replaceable(claims, force);
    for (const OutputSpec* movie : movies) {
        require_encoder(format_of(movie->path));
        if (job.scene().frames.size() == 1 || std::ranges::includes(job.frames(), job.scene().frames)) continue;
        warn(fmt::format("{} will hold frames {} of the scene's {}; --frames-only leaves the movie alone",
                         display_path(movie->path), format_frames(job.frames()), format_frames(job.scene().frames)));
    }
    return movies;
}

}  // namespace

RenderPlan plan_render(Job& job, const RenderOptions& options, const std::atomic<bool>& stop) {
    RenderPlan plan{options.force, shard_frames(job.renderer().blocks(job.frames()), options.shard)};
    plan.with_movies = options.shard.count == 1 && !options.frames_only && job.makes_movies();
    if (plan.with_movies) plan.movies = movies_to_make(job, options.force);
    plan.pending_frames = plan_frames(job, plan.frames, options.force, stop);
    if (std::ranges::any_of(plan.pending_frames, [](const PendingFrame& pending) { return pending.donor.empty(); }))
        job.renderer().decode();
    return plan;
}

std::vector<Path> render_job(Job& job, RenderPlan plan, Progress& progress, const std::atomic<bool>& stop) {
    const FrameList& frames = plan.frames;
    const bool with_movies = plan.with_movies;
    std::vector<Path> files;
    for (const OutputSpec& movie : job.movies()) {
        const bool is_due = std::ranges::contains(plan.movies, &movie);
        if (is_due) files.push_back(movie.path);
        if (with_movies && !is_due) progress.note(fmt::format("{} is up to date", display_path(movie.path)));
    }
    for (const PendingFrame& pending : plan.pending_frames) files.push_back(pending.file());
    prepare_folders(files);

    copy_from_donors(job, plan, stop);
    const size_t to_render = frames_of(plan.pending_frames).size();
    progress.start(to_render, frames.size() - to_render);
    if (frames.empty()) progress.note("this shard has no frames");
    trace_pending(job, plan, progress, stop);
    for (const OutputSpec* movie : plan.movies) {
        confirm_claim(movie->path, *movie, plan.force);
        make_movie(job, *movie, progress, stop);
    }
    if (!plan.movies.empty()) drop_spare_frames(job);

    // A worker may have been killed beside us, or in a folder where nothing was left to do.
    std::set<Path> folders;
    for (const auto& outputs : {job.sequences(), job.movies()}) {
        for (const OutputSpec& output : outputs) folders.insert(absolute(output.path).parent_path());
    }
    for (const Path& folder : folders) clear_abandoned_files(folder);
    progress.finish();

    std::vector<Path> results;
    for (const OutputSpec& output : job.scene().outputs) {
        if (frames.empty() || is_movie(format_of(output.path))) continue;
        results.push_back(frames.size() == 1 ? frame_path(output.path, frames.front()) : output.path);
    }
    for (const OutputSpec& movie : job.movies()) {
        if (with_movies) results.push_back(movie.path);
    }
    return results;
}

}  // namespace hoarfrost::inline batch
