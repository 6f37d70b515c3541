#pragma once

#include "batch/commands/preview.h"

namespace hoarfrost::inline batch {

// A scene with one value of a sweep.
struct Variant {
    Scene scene;
    std::string label;
};

// Plays each under its label. One with a single frame is held for a second. The frames are kept beside the movie.
void make_sweep_movie(std::vector<Variant> variants, const PreviewRequest& request, Progress& progress,
                      const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
