#include "batch/job/movies.h"

#include <algorithm>
#include <regex>
#include <set>

#include "batch/job/frame_folders.h"
#include "output/inspection.h"

namespace hoarfrost::inline batch {

bool movie_is_current(const Job& job, const OutputSpec& movie) {
    return std::ranges::all_of(files_of(movie.path), [&](const Path& file) {
        const Inspection found = inspect(file);
        return found.state == Inspection::State::ours &&
               found.provenance.fingerprint == job.movie_provenance(movie).fingerprint;
    });
}

void make_movie(const Job& job, const OutputSpec& movie, Progress& progress, const std::atomic<bool>& stop) {
    const Stopwatch clock;
    MovieOptions options{.fps = job.scene().fps, .provenance = job.movie_provenance(movie)};
    std::vector<Path> files;
    for (const int frame : job.frames()) {
        files.push_back(frame_path(job.movie_frames().path, frame));
        options.frame_fingerprints.push_back(job.provenance(frame, job.movie_frames()).fingerprint);
    }
    if (const Dressing* dressing = job.dressing_of(movie)) {
        options.dress = [&job, dressing](Frame& frame, size_t index) { dressing->apply(frame, job.frames()[index]); };
    }
    const Written written = write_movie(files, movie, options, stop);
    progress.movie_written(movie.path, written, clock.seconds());
}

void drop_spare_frames(const Job& job) {
    // 0.1.0 named the frames by their size.
    static const std::regex frame_name(R"((\w+)\.(-?\d{1,8})\.png)");
    std::set<Path> in_use;
    for (const Path& file : job.files()) in_use.insert(file);
    for (const Path& file : job.inputs()) in_use.insert(tidied(file));
    const std::string shot = job.shot(job.movie_frames());
    for (const OutputSpec& movie : job.movies()) {
        const Path pattern = movie_frames_pattern(movie.path);
        for (const Path& file : list_folder(pattern.parent_path())) {
            const std::string name = file.filename().string();
            std::smatch parts;
            if (in_use.contains(file) || !std::regex_match(name, parts, frame_name) || !is_file(file)) continue;
            const int frame = std::stoi(parts[2]);
            const bool of_this_movie = file == frame_path(pattern, frame);
            const Inspection found = inspect(file);
            if (found.state != Inspection::State::ours) continue;
            const bool is_spare = of_this_movie
                                      ? found.provenance.shot != shot || std::ranges::binary_search(job.frames(), frame)
                                      : found.provenance.shot.empty() && std::isdigit(name.front()) != 0;
            std::error_code ignored;
            if (is_spare) remove(file, ignored);
        }
        std::error_code not_empty;
        if (!is_symlink(pattern.parent_path(), not_empty) && is_directory(pattern.parent_path(), not_empty)) {
            remove(pattern.parent_path(), not_empty);
        }
    }
}

}  // namespace hoarfrost::inline batch
