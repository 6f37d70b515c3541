#include "render/frame_renderer.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <mutex>

#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>

#include "core/stopwatch.h"
#include "post/catcher.h"
#include "post/compose.h"
#include "post/denoiser.h"
#include "post/passes.h"
#include "render/build.h"
#include "render/quality.h"
#include "world/frame_grouping.h"
#include "world/world.h"

namespace hoarfrost {
namespace {

// For one block's films. Two blocks are in memory at once: one being traced and one being written.
constexpr size_t block_bytes = 1'100'000'000;
// An open shutter is traced as this many still moments, each with its share of the samples.
constexpr int shutter_moments = 64;

bool has_catcher(const SceneGraph& graph) {
    return std::ranges::any_of(graph.objects(), [](const SceneObject& object) { return object.spec->shadow_catcher; });
}

size_t pixels_of(const Scene& scene) { return static_cast<size_t>(scene.render.size.x) * scene.render.size.y; }

size_t block_limit(const Scene& scene, const FilmPlanes& planes) {
    if (!scene.render.share_frames) return 1;
    return std::clamp<size_t>(block_bytes / (pixels_of(scene) * planes.bytes_per_pixel()), 1, max_block);
}

// Besides the film, in each pixel of a frame that is being finished.
double finishing_bytes(const Scene& scene, const std::set<Pass>& passes, const FilmPlanes& planes) {
    constexpr double image_bytes = sizeof(vec4);
    double bytes =
        2 * image_bytes + sizeof(float) + (planes.catcher ? image_bytes : 0) + (planes.unlit ? image_bytes : 0);
    if (scene.render.bloom.ever([](float bloom) { return bloom > 0; })) bytes += image_bytes * 4 / 3;
    for (const Pass pass : passes) bytes += sizeof(float) * channel_count(pass);
    return bytes;
}

// The times that an open shutter is traced at. None if it is shut.
std::vector<double> shutter_times(const Scene& scene, const Sampling& sampling, int frame) {
    const float shutter = scene.camera.shutter.at(frame);
    std::vector<double> times(shutter > 0 ? std::min(sampling.max_samples, shutter_moments) : 0);
    if (times.empty()) return times;
    // It opens no earlier than a cut, and shuts before the next.
    double opens = frame - 0.5 * shutter, shuts = frame + 0.5 * shutter;
    const auto stop_at_cuts = [&](const auto&... tracks) { (tracks.narrow_to_steps(frame, opens, shuts), ...); };
    const CameraSpec& camera = scene.camera;
    stop_at_cuts(camera.position, camera.look_at, camera.up, camera.fov, camera.ortho_height);
    if (camera.orbit) stop_at_cuts(camera.orbit->angle, camera.orbit->elevation, camera.orbit->distance);
    for (size_t i = 0; i < times.size(); ++i) times[i] = std::lerp(opens, shuts, (i + 0.5) / times.size());
    return times;
}

// With defaults filled in, so that writing one out changes nothing. What only some outputs use is left to them.
SceneDigest digest_of(Scene scene, const Sampling& sampling, bool denoised, AssetLibrary& assets) {
    scene.background = background_of(scene);
    scene.environment = environment_of(scene);
    scene.fps = 0;
    RenderSpec& render = scene.render;
    render.view = {};
    render.share_frames = true;
    render.samples = sampling.max_samples;
    render.noise_threshold = sampling.noise_threshold;
    render.denoise = denoised;
    return {scene, [&](const Path& file) { return assets.hash_of(file); }};
}

// A traced state, cleaned once however many frames show it.
struct TracedFrame {
    Film film;
    Image catcher;
    tbb::collaborative_once_flag cleaned;
};

}  // namespace

struct FrameRenderer::State {
    const Scene& scene;
    AssetLibrary& assets;
    std::set<Pass> passes;
    const Kernel& kernel = chosen_kernel();
    bool denoised = is_denoised(scene);
    Sampling sampling = sampling_of(scene);
    World world;
    FilmPlanes planes{passes, denoised, has_catcher(world.graph()), world.has_unlit()};
    SceneDigest digest = digest_of(scene, sampling, denoised, assets);
    FrameGrouping grouping{scene, digest, world.graph(), block_limit(scene, planes), passes.contains(Pass::motion)};
    uint64_t structure =
        Hash(build_hash(denoised), denoised ? *denoiser_name() : "", digest.structure(), world.structure()).value();
    Hash object_names, material_names;

    State(const Scene& to_render, AssetLibrary& library, std::set<Pass> wanted)
        : scene(to_render),
          assets(library),
          passes(std::move(wanted)),
          world(scene, assets, kernel.name, passes.contains(Pass::motion)) {
        sampling.motion_vectors = passes.contains(Pass::motion);
        for (size_t instance = 0; instance < world.graph().instances().size(); ++instance) {
            const uint32_t matte = world.matte_of(instance);
            object_names.add(matte, world.matte_names()[matte].object);
            material_names.add(matte, world.matte_names()[matte].material);
        }
    }

    // Calls on_tile(share of them all) after each tile.
    void trace_tiles(const FrameData& data, Sampling settings, const std::vector<Film*>& films,
                     const std::atomic<bool>& stop, const std::function<void(float)>& on_tile) {
        for (Film* film : films) {
            if (film == nullptr) continue;
            film->exposure = data.exposure;
            film->has_noisy_alpha = data.has_rough_glass && !data.environment_visible;
        }
        // A block's sums for a full-sized tile would not stay in cache.
        if (data.frames > 2) settings.tile_size = 16;
        const ivec2 tiles = (settings.size + settings.tile_size - 1) / settings.tile_size;
        const int count = tiles.x * tiles.y;
        std::mutex reporting;
        tbb::parallel_for(
            0, count,
            [&](int index) {
                if (stop) return;
                const ivec2 corner = ivec2(index % tiles.x, index / tiles.x) * settings.tile_size;
                kernel.render_tile({&data, &settings, films.data(), corner, &stop});
                const std::lock_guard lock(reporting);
                on_tile(settings.share / static_cast<float>(count));
            },
            tbb::simple_partitioner());
    }

    void trace(const FrameList& block, const std::vector<Film*>& films, const std::atomic<bool>& stop,
               const std::function<void(float)>& on_tile) {
        const std::vector<double> times = shutter_times(scene, sampling, block[0]);
        if (times.empty()) {
            return trace_tiles(*world.at(std::vector<double>(block.begin(), block.end())), sampling, films, stop,
                               on_tile);
        }
        const int moments = static_cast<int>(times.size());
        Sampling slice = sampling;
        slice.noise_threshold = 0;
        slice.share = 1 / static_cast<float>(moments);
        for (int moment = 0; moment < moments && !stop; ++moment) {
            slice.first_sample = moment * sampling.max_samples / moments;
            slice.max_samples = (moment + 1) * sampling.max_samples / moments - slice.first_sample;
            slice.min_samples = slice.max_samples;
            trace_tiles(*world.at({&times[moment], 1}), slice, films, stop, on_tile);
        }
    }

    void clean(TracedFrame& traced_frame, const std::atomic<bool>& stop) const {
        tbb::collaborative_call_once(traced_frame.cleaned, [&] {
            if (denoised) denoise(traced_frame.film, scene.render.quality == Quality::draft, stop);
            if (planes.catcher) traced_frame.catcher = catcher_effect(traced_frame.film, denoised);
        });
    }

    Picture post_process(TracedFrame& traced_frame, int frame, const std::atomic<bool>& stop) const {
        clean(traced_frame, stop);
        Picture picture = compose(traced_frame.film, traced_frame.catcher, scene.render, background_of(scene), frame);
        picture.fps = scene.fps;
        for (const Pass pass : passes)
            picture.passes[pass] = extract_pass(traced_frame.film, pass, world.matte_names());
        return picture;
    }
};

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

uint64_t FrameRenderer::shot_hash() const { return Hash(state_->structure, state_->digest.constants()).value(); }

uint64_t FrameRenderer::picture_hash(int frame, const std::vector<Pass>& passes) const {
    const State& state = *state_;
    const FrameGrouping::Place place = state.grouping.place_of(frame);
    Hash hash(state.structure, frame, state.grouping.hash_of(place.block), place.index, state.digest.at(frame).post);
    const auto has = [&](Pass pass) { return std::ranges::count(passes, pass) > 0; };
    std::vector<double> times = shutter_times(state.scene, state.sampling, frame);
    for (const double time : times) hash.add(state.grouping.paths_at(time), state.digest.at(time).weights);
    if (has(Pass::motion)) {
        if (times.empty()) times.push_back(frame);
        for (const double time : times) hash.add(state.grouping.paths_at(time - 1), state.grouping.paths_at(time + 1));
    }
    if (has(Pass::crypto_object)) hash.add(state.object_names.value());
    if (has(Pass::crypto_material)) hash.add(state.material_names.value());
    return hash.value();
}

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
        const std::shared_ptr<TracedFrame> traced_frame = traced_frames[index];
        post_processes.push_back({[=, &stop] { state->clean(*traced_frame, stop); },
                                  [=, &stop] { return state->post_process(*traced_frame, frame, stop); }});
    }
    tbb::parallel_for(size_t{0}, films.size(), [&](size_t index) {
        if (films[index] != nullptr) *films[index] = state_->planes.blank(state_->sampling.size);
    });
    float done = 0;
    state_->trace(traced, films, stop, [&](float share) {
        if (progress) progress(done += share);
    });
    if (stop) post_processes.clear();
    return post_processes;
}

FrameRenderer::Summary FrameRenderer::summary() const {
    Summary summary{state_->world.camera().bounds()};
    for (const Instance& instance : state_->world.graph().instances())
        summary.triangles += instance.primitive->triangles.size();
    return summary;
}

FrameRenderer::Trial FrameRenderer::try_fullest(const std::vector<FrameList>& blocks) {
    constexpr double most_pixels = 40'000, most_paths = 2e6;
    constexpr int most_samples = 1024;
    State& state = *state_;
    // From the middle on, where the first of several is the most typical.
    FrameList traced;
    for (size_t i = 0; i < blocks.size(); ++i) {
        FrameList block = state.grouping.place_of(blocks[(i + blocks.size() / 2) % blocks.size()][0]).block;
        if (block.size() > traced.size()) traced = std::move(block);
    }
    const size_t moments = shutter_times(state.scene, state.sampling, traced[0]).size();
    const std::vector<double> frames(traced.begin(), traced.end());
    Trial trial{.states = traced.size(),
                .film_bytes = static_cast<double>(state.planes.bytes_per_pixel()),
                .finishing_bytes = finishing_bytes(state.scene, state.passes, state.planes)};

    Sampling small = state.sampling;
    const double fewer_samples = std::max(1.0, static_cast<double>(small.max_samples) / most_samples);
    small.max_samples = std::min(small.max_samples, most_samples);
    small.min_samples = std::max(1, static_cast<int>(small.min_samples / fewer_samples));
    if (moments > 0) small.noise_threshold = 0;
    const double pixels = static_cast<double>(pixels_of(state.scene));
    const double shrink = std::sqrt(std::min({pixels, most_pixels, most_paths / small.max_samples}) / pixels);
    small.size = glm::max(ivec2(glm::round(glm::dvec2(small.size) * shrink)), 1);
    small.tile_size = 16;
    Film film = state.planes.blank(small.size);
    std::vector<Film*> films(traced.size());
    films[0] = &film;

    const Stopwatch building;
    state.world.at(frames);
    trial.building_seconds = building.seconds();
    const Stopwatch updating;
    const std::shared_ptr<const FrameData> data = state.world.at(frames);
    trial.tracing_seconds = updating.seconds() * static_cast<double>(std::max<size_t>(moments, 1));
    trial.tracing_core_seconds = trial.tracing_seconds;
    const Stopwatch tracing;
    const std::clock_t started = std::clock();
    state.trace_tiles(*data, small, films, std::atomic(false), [](float) {});
    const double scale = fewer_samples * pixels / static_cast<double>(film.color.pixels.size());
    trial.tracing_seconds += tracing.seconds() * scale;
    trial.tracing_core_seconds += static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC * scale;
    if (state.denoised) trial.denoised_share = denoised_share(film);
    return trial;
}

size_t FrameRenderer::denoisers() { return denoiser_count(); }

std::string FrameRenderer::version() { return HOARFROST_VERSION; }

std::string FrameRenderer::instruction_set() { return chosen_kernel().name; }

std::vector<std::string> FrameRenderer::libraries() {
    return {"Embree " RTC_VERSION_STRING, denoiser_name().value_or("no Open Image Denoise")};
}

}  // namespace hoarfrost
