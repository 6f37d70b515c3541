#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "assets/library.h"
#include "post/picture.h"
#include "scene/scene.h"

namespace hoarfrost::inline render {

// Turns a scene into pictures: the one way into the world, kernel and post layers.
class FrameRenderer {
public:
    // Reads every asset (throwing InputError), but decodes no image and builds no BVH until it must.
    // `scene` and `assets` must outlive it.
    FrameRenderer(const Scene& scene, AssetLibrary& assets, std::set<Pass> passes);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;
    ~FrameRenderer();

    // Splits frames into groups that one tracing serves, ordered by their first frames.
    // Any part of a group gives the same pictures, but costs nearly as much as the whole.
    std::vector<FrameList> blocks(const FrameList& frames) const;

    // Finds bad images now, and not at the first render. Throws InputError.
    void decode();

    // Of all that shapes the frame's picture and these passes of it: the build, the bytes that were read, and the
    // scene's values as they are over the frame's block. Safe from any thread.
    uint64_t picture_hash(int frame, const std::vector<Pass>& passes) const;
    // Of the part of that which is the same in every frame.
    uint64_t shot_hash() const;
    // Of the view transform, which the other two leave out.
    uint64_t view_hash() const;

    // What is left to do for a traced frame.
    struct PostProcess {
        std::function<void()> denoise;  // may be run first, where few run at once
        std::function<Picture()> finish;
    };

    // One of `blocks`. Its steps are safe on any thread and in any order, since each first does what it needs of the
    // others. Images are held only for the steps that still exist.
    struct BlockWork {
        FrameList frames;
        size_t films = 0;  // that it holds once it is traced
        std::function<void()> trace;
        std::vector<PostProcess> post_processes;  // for each frame
    };

    // Does none of the work. Once `stop` is set, steps soon end, and their pictures are not to be used. Frames are
    // added to `traced` a part at a time, as they are traced.
    std::vector<BlockWork> plan(const FrameList& frames, const std::atomic<bool>& stop, std::atomic<double>& traced);

    // In one frame.
    struct Bytes {
        double film;       // from its tracing on
        double tracing;    // on top of that while it is traced
        double finishing;  // and while it is finished
    };
    Bytes frame_bytes() const;

    struct Summary {
        Bounds bounds;  // over the scene's frames, without ground planes
        size_t triangles = 0;
    };
    Summary summary() const;

    // The name and the triangles of the objects with a name, and their children. With none given, they are the first
    // model's name and all the triangles. Shells and shadow catchers do not count. Throws InputError, which starts with
    // `where`.
    std::pair<std::string, size_t> subject(const std::string& where, const std::string& object) const;

    // What the block with the most distinct frames costs, from a small picture of it on the current threads. The world
    // stays built.
    struct Trial {
        double building_seconds = 0;  // once for the job
        double tracing_seconds = 0;
        double tracing_core_seconds = 0;
        size_t states = 1;          // distinct frames in the block
        double denoised_share = 0;  // of the picture
    };
    Trial try_fullest(const std::vector<FrameList>& blocks);

    // The most frames that can be denoised at once.
    static size_t denoisers();

    static std::string version();
    // Such as "avx512". The environment variable HOARFROST_ISA (avx512, avx2, baseline) overrides the choice.
    static std::string instruction_set();
    // Such as "Embree 3.13.5" and "Open Image Denoise 2.5.1".
    static std::vector<std::string> libraries();

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace hoarfrost::inline render
