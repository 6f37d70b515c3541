#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "scene/scene.h"

namespace hoarfrost {

// Every setting that shapes a picture, in a canonical form, without `frames` and `output`.
// Files appear as `identify` names them, so that the text does not depend on where they lie.
std::string canonical_settings(const Scene& scene, const std::function<std::string(const Path&)>& identify);

// Hashes of the keyframed values at one frame.
struct FrameDigest {
    uint64_t paths;    // of those that change where light travels
    uint64_t weights;  // of those marked shareable, which frames may differ in and still share their paths
    uint64_t post;     // of those that act only after tracing
};
FrameDigest frame_digest(const Scene& scene, double frame);

// The whole frames from the first key to the last, of the values that frames may differ in and still share their
// paths. Empty if none is keyed, and cut short at the longest frame list.
FrameList shareable_frames(const Scene& scene);

}  // namespace hoarfrost
