#include <algorithm>
#include <cmath>
#include <ctime>

#include "core/stopwatch.h"
#include "post/denoiser.h"
#include "render/state.h"

namespace hoarfrost::inline render {
namespace {

// Besides the film, in each pixel of a frame that is being finished.
double finishing_bytes(const Scene& scene, const std::set<Pass>& passes, const FilmPlanes& planes) {
    constexpr double image_bytes = sizeof(vec4);
    double bytes =
        2 * image_bytes + sizeof(float) + (planes.catcher ? image_bytes : 0) + (planes.unlit ? image_bytes : 0);
    if (scene.render.bloom.ever([](float bloom) { return bloom > 0; })) bytes += image_bytes * 4 / 3;
    for (const Pass pass : passes) bytes += sizeof(float) * channel_count(pass);
    return bytes;
}

}  // namespace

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
    const size_t moments = shutter_times(state.scene.camera, state.sampling, traced[0]).size();
    const std::vector<double> frames(traced.begin(), traced.end());
    Trial trial{.states = traced.size(),
                .film_bytes = static_cast<double>(state.planes.bytes_per_pixel()),
                .finishing_bytes = finishing_bytes(state.scene, state.passes, state.planes)};

    Sampling small = state.sampling;
    const double fewer_samples = std::max(1.0, static_cast<double>(small.max_samples) / most_samples);
    small.max_samples = std::min(small.max_samples, most_samples);
    small.min_samples = std::max(1, static_cast<int>(small.min_samples / fewer_samples));
    if (moments > 0) small.noise_threshold = 0;
    const double pixels = static_cast<double>(state.pixels());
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
    trace_tiles(state.kernel, *data, small, {films, std::atomic(false), [](float) {}});
    const double scale = fewer_samples * pixels / static_cast<double>(film.color.pixels.size());
    trial.tracing_seconds += tracing.seconds() * scale;
    trial.tracing_core_seconds += static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC * scale;
    if (state.denoised) trial.denoised_share = denoised_share(film);
    return trial;
}

}  // namespace hoarfrost::inline render
