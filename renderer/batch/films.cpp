#include "batch/films.h"

#include <fmt/format.h>

#include "batch/hash.h"
#include "batch/survey.h"
#include "batch/wording.h"
#include "core/error.h"
#include "output/atomic_file.h"

namespace hoarfrost {
namespace {

const OutputSpec& film_frames(const Job& job) { return job.sequences().back(); }

Path record_file(const Job& job, const OutputSpec& film) {
    const Path frames = film_frames(job).path.parent_path();
    const Path seen_from_frames = absolute(film.path).lexically_relative(absolute(frames));
    return frames / (hash_text(seen_from_frames.string()) + ".film");
}

// What the film should be made of, and what the file holds now.
std::string record(const Job& job, const OutputSpec& film) {
    std::string recipe = fmt::format("{} {}", job.scene().fps, output_settings(film));
    for (const int frame : job.frames()) recipe += job.fingerprint(frame, film_frames(job));
    return fmt::format("{} {}\n", hash_text(recipe), hash_file(film.path));
}

}  // namespace

bool film_is_current(const Job& job, const OutputSpec& film) {
    std::error_code ignored;
    const Path file = record_file(job, film);
    return is_regular_file(film.path, ignored) && is_regular_file(file, ignored) &&
           read_file(file) == record(job, film);
}

void make_film(const Job& job, const OutputSpec& film, Progress& progress, const std::atomic<bool>& stop) {
    const Stopwatch clock;
    std::vector<Path> files;
    for (const int frame : job.frames()) files.push_back(frame_path(film_frames(job).path, frame));
    const Written written = write_film(files, film, {.fps = job.scene().fps}, stop);
    // Another job may have been writing to the same frames.
    for (const Gap& gap : find_gaps(job, job.frames(), stop)) {
        if (gap.sequence != &film_frames(job)) continue;
        throw IoError(fmt::format("{} changed while {} was encoded; run again", shown(gap.file()), shown(film.path)));
    }
    write_file(record_file(job, film), record(job, film));
    progress.film_written(film.path, written, clock.seconds());
}

}  // namespace hoarfrost
