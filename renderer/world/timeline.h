#pragma once

#include <map>
#include <vector>

#include "world/cast.h"

namespace hoarfrost {

// Decides which frames share one set of paths. It looks at the scene's keys, never at the frames asked for or listed,
// so that a frame comes out the same however a job is split, shortened or extended.
class Timeline {
public:
    // With motion vectors, frames are alike only if their neighbours are too.
    Timeline(const Scene& scene, const Cast& cast, size_t block_limit, bool motion_vectors);

    struct Place {
        FrameList block;  // one frame for each distinct state in it
        size_t index;     // of this frame's state
        std::pair<uint64_t, uint64_t> id;
    };
    Place place_of(int frame) const;

private:
    using State = std::pair<uint64_t, uint64_t>;  // of the paths, and of the weights

    State state_of(int frame) const;
    uint64_t paths_at(int frame, uint64_t keyed) const;

    const Scene& scene_;
    const Cast& cast_;
    size_t block_limit_;
    bool motion_vectors_;
    std::vector<const DissolveSpec*> dissolves_;
    std::vector<FrameList> blocks_;
    std::map<State, std::pair<size_t, size_t>> places_;
};

}  // namespace hoarfrost
