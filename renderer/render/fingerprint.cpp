#include <algorithm>

#include "post/denoiser.h"
#include "render/build.h"
#include "render/state.h"

namespace hoarfrost::inline render {

// With defaults filled in, so that writing one out changes nothing. What only some outputs use is left to them.
SceneDigest FrameRenderer::State::make_digest() const {
    Scene filled = scene;
    filled.background = background_of(scene);
    filled.environment = environment_of(scene);
    filled.fps = 0;
    RenderSpec& render = filled.render;
    render.view = {};
    render.share_frames = true;
    render.samples = sampling.max_samples;
    render.noise_threshold = sampling.noise_threshold;
    render.denoise = denoised;
    return {filled, [&](const Path& file) { return assets.hash_of(file); }};
}

uint64_t FrameRenderer::State::hash_structure() const {
    return Hash(build_hash(denoised), denoised ? *denoiser_name() : "", digest.structure(), world.structure()).value();
}

uint64_t FrameRenderer::State::hash_names(std::string MatteName::* name) const {
    Hash hash;
    for (size_t instance = 0; instance < world.graph().instances().size(); ++instance) {
        const uint32_t matte = world.matte_of(instance);
        hash.add(matte, world.matte_names()[matte].*name);
    }
    return hash.value();
}

uint64_t FrameRenderer::shot_hash() const { return Hash(state_->structure, state_->digest.constants()).value(); }

uint64_t FrameRenderer::view_hash() const { return state_->view.hash(); }

uint64_t FrameRenderer::picture_hash(int frame, const std::vector<Pass>& passes) const {
    const State& state = *state_;
    const FrameGrouping::Place place = state.grouping.place_of(frame);
    const auto hash_of = [&](const FrameList& block) { return state.grouping.hash_of(state.traced_with(block)); };
    Hash hash(state.structure, frame, hash_of(place.block), place.index, state.digest.at(frame).post);
    if (const std::optional<int> before = state.lead_in(place.block); before && place.index + 1 < place.block.size())
        hash.add(hash_of(state.grouping.place_of(*before).block));
    const auto has = [&](Pass pass) { return std::ranges::contains(passes, pass); };
    std::vector<double> times = shutter_times(state.scene.camera, state.sampling, frame);
    for (const double time : times) hash.add(state.grouping.paths_at(time), state.digest.at(time).weights);
    if (has(Pass::motion)) {
        if (times.empty()) times.push_back(frame);
        for (const double time : times) hash.add(state.grouping.paths_at(time - 1), state.grouping.paths_at(time + 1));
    }
    if (has(Pass::crypto_object)) hash.add(state.object_names);
    if (has(Pass::crypto_material)) hash.add(state.material_names);
    return hash.value();
}

}  // namespace hoarfrost::inline render
