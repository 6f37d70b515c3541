#pragma once

#include "output/pixels.h"
#include "scene/scene.h"

namespace hoarfrost {

// A frame file as it is shown. Throws InputError, "FILE is empty" and the like, unless it is whole.
Frame read_frame(const Path& file, View view);

}  // namespace hoarfrost
