#pragma once

#include "image/image.h"
#include "scene/scene.h"

namespace hoarfrost::inline world {

// A photographer's lights as an environment image, arranged for a camera that looks along -Z.
Image studio_sky(Studio studio);

// What stands behind the objects in that studio, unless the scene says otherwise.
BackgroundSpec studio_backdrop(Studio studio);

}  // namespace hoarfrost::inline world
