#include "batch/commands/verify.h"

#include <fmt/format.h>

#include "batch/job/frame_status.h"
#include "batch/job/movies.h"
#include "platform/files.h"
#include "platform/terminal.h"

namespace hoarfrost::inline batch {

bool verify_frames(const Job& job, const std::atomic<bool>& stop) {
    const std::vector<PendingFrame> pending_frames = find_pending(job, job.frames(), stop);
    for (const PendingFrame& pending : pending_frames)
        write_stderr(fmt::format("frame {}: {} {}\n", pending.frame, display_path(pending.file()), pending.reason));
    if (!pending_frames.empty()) write_stdout(format_frames(frames_of(pending_frames)) + "\n");
    return pending_frames.empty();
}

bool verify_movies(const Job& job) {
    if (!job.makes_movies()) return true;
    bool current = true;
    for (const OutputSpec& movie : job.movies()) {
        if (movie_is_current(job, movie)) continue;
        write_stderr(
            fmt::format("{} is not yet made from these frames; render encodes it\n", display_path(movie.path)));
        current = false;
    }
    return current;
}

}  // namespace hoarfrost::inline batch
