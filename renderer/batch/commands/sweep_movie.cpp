#include "batch/commands/sweep_movie.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "batch/commands/render.h"
#include "batch/job/frame_folders.h"

namespace hoarfrost::inline batch {

void make_sweep_movie(std::vector<Variant> variants, const PreviewRequest& request, Progress& progress,
                      const std::atomic<bool>& stop) {
    const Path& movie = request.sheet.file;
    require_encoder(format_of(movie));
    AssetLibrary assets;
    std::vector<std::unique_ptr<Job>> jobs;
    Inputs inputs;
    std::vector<Path> written{movie};
    for (Variant& variant : variants) {
        variant.scene.overlays.push_back(
            {.where = "--caption", .text = variant.label, .anchor = Anchor::bottom, .size = 0.06f, .shadow = 0.5f});
        // As a movie's job, which keeps its frames without their captions.
        variant.scene.outputs = {
            {.path =
                 movie_frames_pattern(tidied(movie)).replace_filename(fmt::format("value{}.gif", jobs.size() + 1))}};
        const Job& job = *jobs.emplace_back(std::make_unique<Job>(std::move(variant.scene), request.frames, assets));
        inputs.add(job.inputs());
        written.append_range(job.files());
    }
    inputs.protect_from(written);
    require_replaceable({request.sheet}, request.force);
    prepare_folders({movie});

    MovieOptions options{.fps = jobs[0]->scene().fps, .provenance = {.source = request.sheet.source()}};
    std::vector<Path> files;
    std::vector<std::pair<const Dressing*, int>> moments;
    for (const auto& job : jobs) {
        render_job(*job, plan_render(*job, {.force = request.force, .frames_only = true}, stop), progress, stop);
        const int hold = job->frames().size() == 1 ? std::max(static_cast<int>(std::lround(options.fps)), 1) : 1;
        for (const int frame : job->frames()) {
            files.insert(files.end(), hold, frame_path(job->movie_frames().path, frame));
            moments.insert(moments.end(), hold, {job->dressing_of(job->movies()[0]), frame});
        }
    }
    options.dress = [&](Frame& frame, size_t index) { moments[index].first->apply(frame, moments[index].second); };
    require_replaceable({request.sheet}, request.force);
    const Stopwatch clock;
    const Written result = write_movie(files, {.path = movie}, options, stop);
    progress.movie_written(movie, result, clock.seconds());
}

}  // namespace hoarfrost::inline batch
