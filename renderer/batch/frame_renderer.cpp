#include "batch/frame_renderer.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <fmt/format.h>
#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "batch/progress.h"
#include "batch/quality.h"
#include "post/catcher.h"
#include "post/compose.h"
#include "post/denoiser.h"
#include "post/passes.h"
#include "world/timeline.h"
#include "world/world.h"

namespace hoarfrost {
namespace {

// For one block's films. Two blocks are in memory at once: one being traced and one being written.
constexpr size_t block_bytes = 1'100'000'000;
// An open shutter is traced as this many still moments, each with its share of the samples.
constexpr int shutter_moments = 64;

bool has_catcher(const Cast& cast) {
    return std::ranges::any_of(cast.actors(), [](const Actor& actor) { return actor.spec->shadow_catcher; });
}

size_t pixels_of(const Scene& scene) { return static_cast<size_t>(scene.render.size.x) * scene.render.size.y; }

size_t block_limit(const Scene& scene, const FilmPlanes& planes) {
    if (!scene.render.share_frames) return 1;
    return std::clamp<size_t>(block_bytes / (pixels_of(scene) * planes.bytes_per_pixel()), 1, max_block);
}

// A traced state, cleaned once however many frames show it.
struct Negative {
    Film film;
    Image catcher;
    tbb::collaborative_once_flag cleaned;
};

}  // namespace

struct FrameRenderer::State {
    const Scene& scene;
    std::set<Pass> passes;
    const Kernel& kernel = chosen_kernel();
    bool denoised = is_denoised(scene);
    Sampling sampling = sampling_of(scene);
    World world;
    FilmPlanes planes{passes, denoised, has_catcher(world.cast())};
    Timeline timeline{scene, world.cast(), block_limit(scene, planes), passes.contains(Pass::motion)};
    std::mutex cost_mutex;
    EmbreeCost cost;

    State(const Scene& to_render, AssetLibrary& assets, std::set<Pass> wanted)
        : scene(to_render),
          passes(std::move(wanted)),
          world(scene, assets, kernel.probe, passes.contains(Pass::motion)) {
        sampling.motion_vectors = passes.contains(Pass::motion);
        sampling.time_embree = std::getenv("HOARFROST_PROFILE") != nullptr;
    }

    // Traces every `stride`th tile, and calls on_tile(share of them all) after each.
    void trace_tiles(const FrameData& data, Sampling settings, const std::vector<Film*>& films, int stride,
                     const std::atomic<bool>& stop, const std::function<void(float)>& on_tile) {
        // A block's sums for a full-sized tile would not stay in cache.
        if (data.frames > 2) settings.tile_size = 16;
        const ivec2 tiles = (settings.size + settings.tile_size - 1) / settings.tile_size;
        const int count = (tiles.x * tiles.y + stride - 1) / stride;
        tbb::parallel_for(
            0, count,
            [&](int index) {
                if (stop) return;
                const ivec2 corner = ivec2(index * stride % tiles.x, index * stride / tiles.x) * settings.tile_size;
                const EmbreeCost tile = kernel.render_tile({&data, &settings, films.data(), corner, &stop});
                const std::lock_guard lock(cost_mutex);
                cost = {cost.seconds + tile.seconds / tbb::this_task_arena::max_concurrency(), cost.rays + tile.rays};
                on_tile(settings.share / static_cast<float>(count));
            },
            tbb::simple_partitioner());
    }

    void trace(const FrameList& block, const std::vector<Film*>& films, int stride, const std::atomic<bool>& stop,
               const std::function<void(float)>& on_tile) {
        std::vector<double> frames(block.begin(), block.end());
        const float shutter = scene.camera.shutter.at(block[0]);
        if (shutter <= 0) return trace_tiles(world.at(frames), sampling, films, stride, stop, on_tile);

        const int moments = std::min(sampling.max_samples, shutter_moments);
        Sampling slice = sampling;
        slice.noise_threshold = 0;
        slice.share = 1 / static_cast<float>(moments);
        for (int moment = 0; moment < moments && !stop; ++moment) {
            slice.first_sample = moment * sampling.max_samples / moments;
            slice.max_samples = (moment + 1) * sampling.max_samples / moments - slice.first_sample;
            slice.min_samples = slice.max_samples;
            frames[0] = block[0] + shutter * ((moment + 0.5) / moments - 0.5);
            trace_tiles(world.at(frames), slice, films, stride, stop, on_tile);
        }
    }

    Picture develop(Negative& negative, int frame, const std::atomic<bool>& stop) const {
        tbb::collaborative_call_once(negative.cleaned, [&] {
            if (denoised) denoise(negative.film, {scene.render.quality == Quality::draft, sampling.exposure}, stop);
            if (planes.catcher) negative.catcher = catcher_effect(negative.film, denoised);
        });
        Picture picture = compose(negative.film, negative.catcher, scene.render, background_of(scene), frame);
        picture.fps = scene.fps;
        for (const Pass pass : passes) picture.passes[pass] = extract_pass(negative.film, pass, world.matte_names());
        return picture;
    }
};

FrameRenderer::FrameRenderer(const Scene& scene, AssetLibrary& assets, std::set<Pass> passes)
    : state_(std::make_unique<State>(scene, assets, std::move(passes))) {}

FrameRenderer::~FrameRenderer() {
    if (state_->sampling.time_embree) {
        fmt::print(stderr, "embree floor: {:.4f} s for {} rays\n", state_->cost.seconds, state_->cost.rays);
    }
}

std::vector<FrameList> FrameRenderer::blocks(const FrameList& frames) const {
    std::vector<FrameList> blocks;
    std::map<std::pair<uint64_t, uint64_t>, size_t> indices;
    for (const int frame : frames) {
        const auto [entry, added] = indices.try_emplace(state_->timeline.place_of(frame).id, blocks.size());
        if (added) blocks.emplace_back();
        blocks[entry->second].push_back(frame);
    }
    return blocks;
}

std::string FrameRenderer::recipe(int frame) const {
    const FrameList block = state_->timeline.place_of(frame).block;
    return fmt::format("frame {}; shares {}; framing {}; denoiser {}", frame,
                       block.size() > 1 ? format_frames(block) : "", state_->world.camera().framing(),
                       state_->denoised ? denoiser_name().value_or("") : "");
}

std::vector<FrameRenderer::Develop> FrameRenderer::render(const FrameList& block, const std::atomic<bool>& stop,
                                                          const std::function<void(float)>& progress) {
    const FrameList traced = state_->timeline.place_of(block[0]).block;
    std::vector<std::shared_ptr<Negative>> negatives(traced.size());
    std::vector<Film*> films(traced.size());
    std::vector<Develop> develops;
    for (const int frame : block) {
        const size_t index = state_->timeline.place_of(frame).index;
        if (!negatives[index]) negatives[index] = std::make_shared<Negative>();
        films[index] = &negatives[index]->film;
        develops.emplace_back([state = state_.get(), negative = negatives[index], frame, &stop] {
            return state->develop(*negative, frame, stop);
        });
    }
    tbb::parallel_for(size_t{0}, films.size(), [&](size_t index) {
        if (films[index] != nullptr) *films[index] = state_->planes.blank(state_->sampling.size);
    });
    float done = 0;
    state_->trace(traced, films, 1, stop, [&](float share) {
        if (progress) progress(done += share);
    });
    if (stop) develops.clear();
    return develops;
}

FrameRenderer::Summary FrameRenderer::summary() const {
    constexpr size_t program_bytes = 150'000'000, denoiser_bytes = 350'000'000, triangle_bytes = 180;
    const State& state = *state_;
    Summary summary{state.world.camera().bounds()};
    std::set<const Primitive*> stored;
    size_t stored_triangles = 0;
    for (const Piece& piece : state.world.cast().pieces()) {
        summary.triangles += piece.primitive->triangles.size();
        if (stored.insert(piece.primitive).second) stored_triangles += piece.primitive->triangles.size();
    }
    const size_t block = state.timeline.place_of(state.scene.frames[0]).block.size();
    summary.memory_bytes = program_bytes + (state.denoised ? denoiser_bytes : 0) + stored_triangles * triangle_bytes +
                           pixels_of(state.scene) * (2 * block * state.planes.bytes_per_pixel() + 4 * sizeof(vec4));
    return summary;
}

double FrameRenderer::estimate_seconds(const FrameList& frames) {
    if (frames.empty()) return 0;
    // Core seconds a pixel for developing and writing, and for denoising, on a processor with AVX-512.
    constexpr double finishing = 1e-7, denoising = 1e-6;
    const std::vector<FrameList> all = blocks(frames);
    const FrameList traced = state_->timeline.place_of(all[all.size() / 2][0]).block;
    Film film = state_->planes.blank(state_->sampling.size);
    std::vector<Film*> films(traced.size());
    films[0] = &film;
    // An odd stride leaves some 40 tiles, scattered over the picture.
    const int stride = static_cast<int>(pixels_of(state_->scene) / 40'000) | 1;
    const std::atomic<bool> never = false;
    const Stopwatch clock;
    state_->world.at(std::vector<double>(traced.begin(), traced.end()));
    const double building = clock.seconds();
    state_->trace(traced, films, stride, never, [](float) {});
    const double tracing = (clock.seconds() - building) * stride;
    const double per_frame = static_cast<double>(pixels_of(state_->scene)) *
                             (finishing + (state_->denoised ? denoising : 0)) / tbb::this_task_arena::max_concurrency();
    return building + tracing * static_cast<double>(all.size()) + per_frame * static_cast<double>(frames.size());
}

std::string FrameRenderer::instruction_set() { return chosen_kernel().name; }

std::vector<std::string> FrameRenderer::libraries() {
    return {"Embree " RTC_VERSION_STRING, denoiser_name().value_or("no Open Image Denoise")};
}

}  // namespace hoarfrost
