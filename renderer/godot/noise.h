#pragma once

#include "image/image.h"
#include "scene/reading/node.h"

namespace hoarfrost::inline godot {

// A NoiseTexture2D or 3D, from its section of a .tres file with its noise and ramp in place. Godot is given their
// numbers alone, outside the project, so no script of the user's runs. The pixels are as stored, and a volume's slices
// lie one above the other. Throws a Diagnostic.
const Image& baked_noise(const reading::Node& texture);

}  // namespace hoarfrost::inline godot
