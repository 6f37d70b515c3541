#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "batch/job/job.h"
#include "batch/progress.h"

namespace hoarfrost::inline batch {

struct ParameterSweep {
    std::string key;
    std::vector<std::string> values;
};

// Reads "KEY=A,B,C". A comma within brackets or quotes belongs to its value. Throws InputError.
ParameterSweep parse_sweep(const std::string& text);

struct PreviewRequest {
    Path scene;
    std::vector<std::string> settings;
    std::optional<FrameList> frames;  // twelve are picked from these; a sweep without them shows the middle frame
    std::optional<ParameterSweep> sweep;
    Claim sheet;
    Force force;
    std::vector<std::string> captions;  // one for each value of the sweep, or none
};

// Writes a labelled contact sheet of small draft pictures, or a sweep as a captioned movie of the scene's own size.
void preview(const PreviewRequest& request, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
