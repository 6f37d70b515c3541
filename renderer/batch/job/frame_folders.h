#pragma once

#include <vector>

#include "platform/files.h"

// A movie's frames are kept beside it: those of out/shot.gif are out/shot.frames/gif.####.png. So are a still's,
// without its overlays, if it has any.
namespace hoarfrost::inline batch {

Path movie_frames_pattern(const Path& movie);

// The patterns that a folder of frames can hold, one for each format of movie.
std::vector<Path> patterns_in(const Path& frame_folder);

// The folders of frames in these folders, in the working folder, and in their subfolders.
std::vector<Path> frame_folders_near(std::vector<Path> folders);

}  // namespace hoarfrost::inline batch
