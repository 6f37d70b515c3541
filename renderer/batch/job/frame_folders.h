#pragma once

#include <vector>

#include "platform/files.h"

// A film's frames are kept beside it: those of out/shot.gif are out/shot.frames/gif.####.png.
namespace hoarfrost {

Path film_frames_pattern(const Path& film);

// The patterns that a folder of frames can hold, one for each format of film.
std::vector<Path> patterns_in(const Path& frame_folder);

// The folders of frames in these folders, in the working folder, and in their subfolders.
std::vector<Path> frame_folders_near(std::vector<Path> folders);

}  // namespace hoarfrost
