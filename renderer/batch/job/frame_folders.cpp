#include "batch/job/frame_folders.h"

#include <algorithm>
#include <set>

#include "core/frames.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline batch {
namespace {

constexpr const char* folder_extension = ".frames";
// By Format, from PNG on.
constexpr const char* pattern_names[] = {"png.####.png",  "jpg.####.png",  "gif.####.png",
                                         "webp.####.png", "apng.####.png", "mp4.####.png",
                                         "webm.####.png", "mov.####.png",  "sheet.####.png"};
// A folder with more entries than this is a library or a sequence, and its subfolders are not searched.
constexpr size_t most_entries_searched = 200;

}  // namespace

Path movie_frames_pattern(const Path& movie) {
    const Format format = format_of(movie);
    Path folder = Path(movie).replace_extension(folder_extension);
    if (!is_movie(format) && has_frame_number(movie)) {
        const std::string name = split_pattern(movie).before;
        folder.replace_filename((name.empty() ? "stills" : name.substr(0, name.find_last_not_of("._-") + 1)) +
                                folder_extension);
    }
    return folder / pattern_names[static_cast<int>(format) - static_cast<int>(Format::png)];
}

std::vector<Path> patterns_in(const Path& frame_folder) {
    std::vector<Path> patterns;
    for (const char* name : pattern_names) patterns.push_back(frame_folder / name);
    return patterns;
}

std::vector<Path> frame_folders_near(std::vector<Path> folders) {
    folders.push_back(std::filesystem::current_path());
    std::set<Path> found;
    const auto keep = [&](const Path& entry) {
        if (entry.extension() == folder_extension) found.insert(entry);
        return entry.extension() == folder_extension;
    };
    for (const Path& folder : std::set(folders.begin(), folders.end())) {
        const std::vector<Path> entries = list_folder(folder);
        for (const Path& entry : entries) {
            if (keep(entry) || entries.size() > most_entries_searched) continue;
            // What cannot be listed has nothing to lend, and is no business of this job.
            std::error_code ignored;
            for (std::filesystem::directory_iterator inner(entry, ignored), end; inner != end;
                 inner.increment(ignored)) {
                keep(*inner);
            }
        }
    }
    return {found.begin(), found.end()};
}

}  // namespace hoarfrost::inline batch
