#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "assets/library.h"
#include "post/picture.h"
#include "scene/scene.h"

namespace hoarfrost {

// Turns a scene into pictures: the one way into the world, kernel and post layers.
class FrameRenderer {
public:
    // Reads every asset (throwing InputError) but builds no BVH until the first render. `scene` must outlive it.
    FrameRenderer(const Scene& scene, AssetLibrary& assets, std::set<Pass> passes);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;
    ~FrameRenderer();

    // Splits frames into groups that one tracing serves, ordered by their first frames.
    // Any part of a group gives the same pictures, but costs nearly as much as the whole.
    std::vector<FrameList> blocks(const FrameList& frames) const;

    // What shapes this frame besides the scene's settings and files: its number, block, framing and denoiser.
    std::string recipe(int frame) const;

    // Finishes one frame (denoising, bloom, view). Safe on any thread, also while the next block is traced.
    using Develop = std::function<Picture()>;

    // Traces one of `blocks`, or a part of one, in parallel, and gives a Develop for each frame in it.
    // Once `stop` is set it soon returns nothing. `progress` gets the share done, from any thread.
    std::vector<Develop> render(const FrameList& block, const std::atomic<bool>& stop,
                                const std::function<void(float)>& progress = {});

    struct Summary {
        Bounds bounds;  // over the scene's frames, without ground planes
        size_t triangles = 0;
        size_t memory_bytes = 0;  // an estimate of the peak
    };
    Summary summary() const;

    // Estimates from a few tiles the wall time that the frames would take on the current threads.
    double estimate_seconds(const FrameList& frames);

    // Such as "avx512". The environment variable HOARFROST_ISA (avx512, avx2, baseline) overrides the choice.
    static std::string instruction_set();
    // Such as "Embree 3.13.5" and "Open Image Denoise 2.5.1".
    static std::vector<std::string> libraries();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hoarfrost
