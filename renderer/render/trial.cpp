#include <algorithm>
#include <cmath>
#include <ctime>

#include "core/stopwatch.h"
#include "post/denoiser.h"
#include "render/state.h"

namespace hoarfrost::inline render {

FrameRenderer::Bytes FrameRenderer::frame_bytes() const {
    const FilmPlanes& planes = state_->planes;
    constexpr double image = sizeof(vec4);
    double finishing = 2 * image + sizeof(float) + (planes.catcher ? image : 0) + (planes.unlit ? image : 0);
    if (state_->scene.render.bloom.ever([](float bloom) { return bloom > 0; })) finishing += image * 4 / 3;
    for (const Pass pass : state_->passes) finishing += sizeof(float) * channel_count(pass);
    const auto pixels = static_cast<double>(state_->pixels());
    const auto film = static_cast<double>(planes.bytes_per_pixel());
    // Two sums for each of the film's images, and one for the emission.
    const bool blurs = state_->scene.camera.shutter.ever([](float shutter) { return shutter > 0; });
    const double tracing = blurs ? std::min<double>(pixels, blurred_pixels_at_once) * 2 * (film + image) : 0;
    return {pixels * film, tracing, pixels * finishing};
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
    const std::vector<double> times = shutter_times(state.scene.camera, state.sampling, traced[0]);
    const std::vector<double> frames(traced.begin(), traced.end());
    Trial trial{.states = traced.size()};

    const Stopwatch building;
    state.world.at(frames);
    trial.building_seconds = building.seconds();

    Sampling small = times.empty() ? state.sampling : blurred_sampling(state.world, times, state.sampling);
    const double fewer_samples = std::max(1.0, static_cast<double>(small.max_samples) / most_samples);
    small.max_samples = std::min(small.max_samples, most_samples);
    small.min_samples = std::max(1, static_cast<int>(small.min_samples / fewer_samples));
    const double pixels = static_cast<double>(state.pixels());
    const double shrink = std::sqrt(std::min({pixels, most_pixels, most_paths / small.max_samples}) / pixels);
    small.size = glm::max(ivec2(glm::round(glm::dvec2(small.size) * shrink)), 1);
    small.tile_size = 16;
    Film film = state.planes.blank(small.size);
    std::vector<Film*> films(traced.size());
    films[0] = &film;

    const Stopwatch updating;
    const std::shared_ptr<const FrameData> data = state.world.at(frames);
    trial.tracing_seconds = updating.seconds() * static_cast<double>(std::max<size_t>(times.size(), 1));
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
