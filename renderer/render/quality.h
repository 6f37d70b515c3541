#pragma once

#include "kernel/kernel.h"
#include "scene/scene.h"

namespace hoarfrost::inline render {

// Throws InputError if the scene insists on a denoiser that this build lacks, and warns if it would have used one.
bool is_denoised(const Scene& scene);

// The scene's settings, with what it leaves open filled in from its quality level.
Sampling sampling_of(const Scene& scene);

}  // namespace hoarfrost::inline render
