#pragma once

#include "post/passes.h"
#include "post/view_transform.h"
#include "render/frame_renderer.h"
#include "render/motion_blur.h"
#include "world/frame_grouping.h"

namespace hoarfrost::inline render {

struct FrameRenderer::State {
    const Scene& scene;
    AssetLibrary& assets;
    std::set<Pass> passes;
    const Kernel& kernel = chosen_kernel();
    ViewTransform view{scene.render.view};
    bool denoised;
    Sampling sampling;
    World world;
    FilmPlanes planes;
    SceneDigest digest = make_digest();
    FrameGrouping grouping;
    uint64_t structure = hash_structure();
    uint64_t object_names = hash_names(&MatteName::object), material_names = hash_names(&MatteName::material);

    State(const Scene& to_render, AssetLibrary& library, std::set<Pass> wanted);

    size_t pixels() const { return static_cast<size_t>(scene.render.size.x) * scene.render.size.y; }

    // The last frame of the block before, if this block's denoising leads on from that frame's.
    std::optional<int> lead_in(const FrameList& block) const;
    // The block, after its lead-in if it has one.
    FrameList traced_with(FrameList block) const;

private:
    size_t block_limit() const;
    SceneDigest make_digest() const;
    uint64_t hash_structure() const;
    uint64_t hash_names(std::string MatteName::* name) const;
};

}  // namespace hoarfrost::inline render
