#include "batch/commands/check.h"

#include <fmt/format.h>

#include "batch/format.h"
#include "batch/job/estimate.h"
#include "output/movie/movie.h"
#include "platform/files.h"
#include "platform/terminal.h"

namespace hoarfrost::inline batch {

void check_job(Job& job, int threads) {
    for (const OutputSpec& movie : job.movies()) require_encoder(format_of(movie.path));
    job.renderer().decode();
    const FrameRenderer::Summary summary = job.renderer().summary();
    const auto point = [](vec3 p) { return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", p.x, p.y, p.z); };
    const ivec2 size = job.scene().render.size;
    write_stdout(
        fmt::format("frames: {} ({} at {} fps)\nsize: {}x{}\ntriangles: {}\nbounds: {}\n", format_frames(job.frames()),
                    counted(job.frames().size(), "frame"), job.scene().fps, size.x, size.y, summary.triangles,
                    summary.bounds.empty() ? "none" : point(summary.bounds.low) + " to " + point(summary.bounds.high)));
    for (const Path& file : job.inputs()) write_stdout(fmt::format("reads: {}\n", display_path(file)));
    for (const OutputSpec& sequence : job.sequences()) {
        const std::string last =
            job.frames().size() > 1 ? " to " + display_path(frame_path(sequence.path, job.frames().back())) : "";
        write_stdout(
            fmt::format("writes: {}{}\n", display_path(frame_path(sequence.path, job.frames().front())), last));
    }
    for (const OutputSpec& movie : job.movies()) {
        if (job.makes_movies()) write_stdout(fmt::format("writes: {}\n", display_path(movie.path)));
    }
    const Estimate estimate = estimate_job(job);
    const std::string encoder = fmt::format(", and {:.0f} MB more while ffmpeg runs", estimate.encoder_bytes / 1e6);
    write_stdout(fmt::format("memory: about {:.0f} MB{}\ntime: about {} on {}\n", estimate.peak_bytes / 1e6,
                             estimate.encoder_bytes > 0 ? encoder : "", display_time(estimate.seconds),
                             counted(threads, "thread")));
}

}  // namespace hoarfrost::inline batch
