#include "render/frame_renderer.h"

#include <algorithm>

#include "assets/named.h"
#include "post/denoiser.h"
#include "render/quality.h"
#include "render/state.h"

namespace hoarfrost::inline render {
namespace {

// For one block's films. It shapes the pictures, so it cannot follow the machine's memory.
constexpr size_t block_bytes = 1'100'000'000;

bool has_catcher(const SceneGraph& graph) {
    return std::ranges::any_of(graph.objects(), [](const SceneObject& object) { return object.spec->shadow_catcher; });
}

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
    // One place is left for the lead-in.
    return std::clamp<size_t>(block_bytes / (pixels() * planes.bytes_per_pixel()), 1, max_block - 1);
}

std::optional<int> FrameRenderer::State::lead_in(const FrameList& block) const {
    return denoised && block.size() > 1 ? grouping.frame_before(block) : std::nullopt;
}

FrameList FrameRenderer::State::traced_with(FrameList block) const {
    if (const std::optional<int> before = lead_in(block)) block.insert(block.begin(), *before);
    return block;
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

FrameRenderer::Summary FrameRenderer::summary() const {
    Summary summary{state_->world.camera().bounds()};
    for (const Instance& instance : state_->world.graph().instances()) {
        if (instance.shell < 0) summary.triangles += instance.primitive->triangles.size();
    }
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
        if (above == chosen && instance.shell < 0 && !objects[instance.object].spec->shadow_catcher)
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
