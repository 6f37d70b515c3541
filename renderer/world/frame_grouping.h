#pragma once

#include <map>
#include <vector>

#include <tbb/concurrent_unordered_map.h>

#include "scene/digest.h"
#include "world/scene_graph.h"
#include "world/shading/effect.h"

namespace hoarfrost::inline world {

// Decides which frames share one set of paths. It looks at the scene's keys, never at the frames asked for or listed,
// so that a frame comes out the same however a job is split, shortened or extended. Only a scene of one frame differs:
// beyond the keys it shares nothing.
class FrameGrouping {
public:
    // With motion vectors, frames are alike only if their neighbours are too.
    FrameGrouping(const Scene& scene, const SceneDigest& digest, const SceneGraph& graph, size_t block_limit,
                  bool motion_vectors);

    struct Place {
        FrameList block;   // one frame for each distinct state in it
        size_t index = 0;  // of this frame's state
        std::pair<uint64_t, uint64_t> id;
    };
    Place place_of(int frame) const;

    // The frame before a block, if that ends another block and differs from this one's frames only as they do.
    std::optional<int> frame_before(const FrameList& block) const;

    // Of all that tracing the block takes from the values that may move. Safe from any thread.
    uint64_t hash_of(const FrameList& block) const;
    // Of all that moves the paths at a time.
    uint64_t paths_at(double frame) const;

private:
    struct State {
        uint64_t paths, neighbours, weights;

        std::pair<uint64_t, uint64_t> shared() const { return {paths, neighbours}; }
        auto operator<=>(const State&) const = default;
    };

    const State& state_of(int frame) const;
    // Adds what follows from the values and moves the paths too.
    uint64_t with_derived(uint64_t paths, double frame) const;

    const Scene& scene_;
    const SceneDigest& digest_;
    const SceneGraph& graph_;
    size_t block_limit_;
    bool motion_vectors_;
    std::vector<const Effect*> timed_;  // the layers that change without keys
    int memory_ = 0;                    // the frames that they look back to
    bool is_restless_ = false;          // one of them moves the paths
    std::vector<const SceneObject*> playing_;
    mutable tbb::concurrent_unordered_map<int, State> states_;
    std::vector<FrameList> blocks_;
    std::map<State, std::pair<size_t, size_t>> places_;
};

}  // namespace hoarfrost::inline world
