#pragma once

#include "batch/job/replacement.h"
#include "batch/progress.h"
#include "core/frames.h"
#include "godot/recording.h"

namespace hoarfrost::inline batch {

struct ImportRequest {
    Take take;
    Path folder;
    std::optional<FrameList> frames;
    std::optional<std::string> godot;
    bool skips_unsupported = false;
    Force force;
};

// Brings a Godot scene or material over into a folder that needs no Godot. Returns the scene or preset that it wrote.
Path import_from_godot(ImportRequest request, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
