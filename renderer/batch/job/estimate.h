#pragma once

#include "batch/job/job.h"

namespace hoarfrost::inline batch {

struct Estimate {
    double seconds = 0;
    double peak_bytes = 0;
    double encoder_bytes = 0;  // ffmpeg's, on top of ours
};

// What rendering the job from nothing would take on the current threads. Its own cost does not grow with the
// picture's size or the samples.
Estimate estimate_job(Job& job);

}  // namespace hoarfrost::inline batch
