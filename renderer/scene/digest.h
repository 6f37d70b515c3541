#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace hoarfrost::inline scene {

// Hashes of the values that take keys, at one time. A constant hashes as keys that hold its value do.
struct FrameDigest {
    uint64_t paths = 0;    // of those that change where light travels
    uint64_t weights = 0;  // of those marked shareable, which frames may differ in and still share their paths
    uint64_t post = 0;     // of those that act only after tracing
};

// Hashes of every setting that shapes a picture, as evaluated rather than as typed. It keeps no hold on the scene.
class SceneDigest {
public:
    // Files count as `identify` names them, so that the hashes do not depend on where they lie.
    SceneDigest(const Scene& scene, const std::function<std::string(const Path&)>& identify);

    // Of what takes no keys.
    uint64_t structure() const { return structure_; }
    // Of the values that take keys but do not move.
    const FrameDigest& constants() const { return constants_; }
    // It takes time only for the values that move.
    FrameDigest at(double frame) const;

    // The whole frames from the first key to the last, of the values that frames may differ in and still share their
    // paths. Empty if none is keyed, and cut short at the longest frame list.
    FrameList shareable_frames() const;

private:
    struct Track {
        uint64_t FrameDigest::* part;
        std::function<uint64_t(double frame)> hash_at;
        double first_key, last_key;
    };

    uint64_t structure_ = 0;
    FrameDigest constants_;
    std::vector<Track> tracks_;
};

// Equal for two that look the same at every frame, because their keys are the same.
uint64_t identity_of(const MaterialSpec& material, bool is_override);
uint64_t identity_of(const LayerSpec& layer);
uint64_t identity_of(const OverlaySpec& overlay);

}  // namespace hoarfrost::inline scene
