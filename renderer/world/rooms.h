#pragma once

#include "world/cast.h"
#include "world/frame_data.h"

namespace hoarfrost {

// For FrameData::lit_through, once the parts and the camera are placed.
std::vector<Bounds> rooms_seen_from_outside(const Cast& cast, const FrameData& data);

}  // namespace hoarfrost
