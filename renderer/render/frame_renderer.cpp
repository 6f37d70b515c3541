#include "render/frame_renderer.h"

#include <algorithm>

#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>

#include "assets/named.h"
#include "post/catcher.h"
#include "post/compose.h"
#include "post/denoiser.h"
#include "render/quality.h"
#include "render/state.h"

namespace hoarfrost::inline render {
namespace {

// For one block's films. Two blocks are in memory at once: one being traced and one being written.
constexpr size_t block_bytes = 1'100'000'000;
bool has_catcher(const SceneGraph& graph) {
    return std::ranges::any_of(graph.objects(), [](const SceneObject& object) { return object.spec->shadow_catcher; });
}

// A traced state, cleaned once however many frames show it.
struct TracedFrame {
    Film film;
    Image catcher;
    tbb::collaborative_once_flag cleaned;
};

}  // namespace

FrameRenderer::State::State(const Scene& to_render, AssetLibrary& library, std::set<Pass> wanted)
    : scene(to_render),
      assets(library),
      passes(std::move(wanted)),
      denoised(is_denoised(scene)),
      sampling(sampling_of(scene)),
      world(scene, assets, kernel.name, passes.contains(Pass::motion)),
      planes(passes, denoised, has_catcher(world.graph()), world.has_unlit(), world.filters_highlights()),
      grouping(scene, digest, world.graph(), block_limit(), passes.contains(Pass::motion)) {
    sampling.motion_vectors = passes.contains(Pass::motion);
}

size_t FrameRenderer::State::block_limit() const {
    if (!scene.render.share_frames) return 1;
    return std::clamp<size_t>(block_bytes / (pixels() * planes.bytes_per_pixel()), 1, max_block);
}

FrameRenderer::FrameRenderer(const Scene& scene, AssetLibrary& assets, std::set<Pass> passes)
    : state_(std::make_unique<State>(scene, assets, std::move(passes))) {}

FrameRenderer::~FrameRenderer() = default;

std::vector<FrameList> FrameRenderer::blocks(const FrameList& frames) const {
    std::vector<FrameList> blocks;
    std::map<std::pair<uint64_t, uint64_t>, size_t> indices;
    for (const int frame : frames) {
        const auto [entry, added] = indices.try_emplace(state_->grouping.place_of(frame).id, blocks.size());
        if (added) blocks.emplace_back();
        blocks[entry->second].push_back(frame);
    }
    return blocks;
}

void FrameRenderer::decode() { state_->assets.decode(); }

std::vector<FrameRenderer::PostProcess> FrameRenderer::render(const FrameList& block, const std::atomic<bool>& stop,
                                                              const std::function<void(float)>& progress) {
    const FrameList traced = state_->grouping.place_of(block[0]).block;
    std::vector<std::shared_ptr<TracedFrame>> traced_frames(traced.size());
    std::vector<Film*> films(traced.size());
    std::vector<PostProcess> post_processes;
    for (const int frame : block) {
        const size_t index = state_->grouping.place_of(frame).index;
        if (!traced_frames[index]) traced_frames[index] = std::make_shared<TracedFrame>();
        films[index] = &traced_frames[index]->film;
        const State* const state = state_.get();
        const auto clean = [state, &stop, traced_frame = traced_frames[index]]() -> const TracedFrame& {
            tbb::collaborative_call_once(traced_frame->cleaned, [&] {
                if (state->denoised) denoise(traced_frame->film, state->scene.render.quality == Quality::draft, stop);
                if (state->planes.catcher) traced_frame->catcher = catcher_effect(traced_frame->film, state->denoised);
            });
            return *traced_frame;
        };
        const auto finish = [state, clean, frame] {
            const TracedFrame& cleaned = clean();
            Picture picture = compose(cleaned.film, cleaned.catcher, state->scene.render, state->view,
                                      background_of(state->scene), frame);
            picture.fps = state->scene.fps;
            for (const Pass pass : state->passes) {
                picture.passes[pass] = extract_pass(cleaned.film, pass, state->world.matte_names());
            }
            return picture;
        };
        post_processes.push_back({clean, finish});
    }
    tbb::parallel_for(size_t{0}, films.size(), [&](size_t index) {
        if (films[index] != nullptr) *films[index] = state_->planes.blank(state_->sampling.size);
    });
    float done = 0;
    const auto on_tile = [&](float share) {
        if (progress) progress(done += share);
    };
    trace_block(state_->kernel, state_->world, traced, shutter_times(state_->scene.camera, state_->sampling, traced[0]),
                state_->sampling, {films, stop, on_tile});
    if (stop) post_processes.clear();
    return post_processes;
}

FrameRenderer::Summary FrameRenderer::summary() const {
    Summary summary{state_->world.camera().bounds()};
    for (const Instance& instance : state_->world.graph().instances())
        summary.triangles += instance.primitive->triangles.size();
    return summary;
}

std::pair<std::string, size_t> FrameRenderer::subject(const std::string& where, const std::string& object) const {
    const SceneGraph& graph = state_->world.graph();
    const std::vector<SceneObject>& objects = graph.objects();
    const int chosen = object.empty() ? -1 : static_cast<int>(find_by_name(where, "object", object, names_of(objects)));
    size_t triangles = 0;
    for (const Instance& instance : graph.instances()) {
        int above = instance.object;
        while (above >= 0 && above != chosen) above = objects[above].parent;
        if (above == chosen && !objects[instance.object].spec->shadow_catcher)
            triangles += instance.primitive->triangles.size();
    }
    if (chosen >= 0) return {objects[chosen].name, triangles};
    const auto model =
        std::ranges::find_if(objects, [](const SceneObject& each) { return each.spec->mesh.has_value(); });
    return {model != objects.end() ? model->name : state_->scene.file.stem().string(), triangles};
}

size_t FrameRenderer::denoisers() { return denoiser_count(); }

std::string FrameRenderer::version() { return HOARFROST_VERSION; }

std::string FrameRenderer::instruction_set() { return chosen_kernel().name; }

std::vector<std::string> FrameRenderer::libraries() {
    return {"Embree " RTC_VERSION_STRING, denoiser_name().value_or("no Open Image Denoise")};
}

}  // namespace hoarfrost::inline render
