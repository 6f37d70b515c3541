#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/image.h"
#include "scene/output_spec.h"

namespace hoarfrost {

struct PassImage {
    std::vector<std::string> channels;              // full EXR names, such as "albedo.R" or "Z"
    std::vector<float> values;                      // interleaved, top row first
    bool is_data = false;                           // must be stored as 32-bit floats, without loss
    std::map<std::string, std::string> attributes;  // for the EXR header
};

// A finished frame. Both images are linear Rec.709 and premultiplied.
struct Picture {
    Image scene;    // scene-referred, for EXR; colour may exceed alpha where there is glow
    Image display;  // after the view transform, for every other format; 0 <= colour <= alpha <= 1
    std::map<Pass, PassImage> passes;
    bool opaque = true;  // the background is not transparent, so only EXR needs an alpha channel
    float fps = 25;
};

}  // namespace hoarfrost
