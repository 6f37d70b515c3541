#include "render/tracing.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <tbb/parallel_for.h>

namespace hoarfrost::inline render {
namespace {

// An open shutter is traced as this many still moments, each with its share of the samples.
constexpr int shutter_moments = 64;

}  // namespace

std::vector<double> shutter_times(const CameraSpec& camera, const Sampling& sampling, int frame) {
    const float shutter = camera.shutter.at(frame);
    std::vector<double> times(shutter > 0 ? std::min(sampling.max_samples, shutter_moments) : 0);
    if (times.empty()) return times;
    // It opens no earlier than a cut, and shuts before the next.
    double opens = frame - 0.5 * shutter, shuts = frame + 0.5 * shutter;
    const auto stop_at_cuts = [&](const auto&... tracks) { (tracks.narrow_to_steps(frame, opens, shuts), ...); };
    stop_at_cuts(camera.position, camera.look_at, camera.up, camera.fov, camera.ortho_height);
    if (camera.orbit) stop_at_cuts(camera.orbit->angle, camera.orbit->elevation, camera.orbit->distance);
    for (size_t i = 0; i < times.size(); ++i) times[i] = std::lerp(opens, shuts, (i + 0.5) / times.size());
    return times;
}

void trace_tiles(const Kernel& kernel, const FrameData& data, Sampling sampling, const TraceTarget& target) {
    for (Film* film : target.films) {
        if (film == nullptr) continue;
        film->exposure = data.exposure;
        film->filters_highlights = data.filters_highlights;
        film->has_noisy_alpha = data.has_rough_glass && !data.environment_visible;
    }
    // A block's sums for a full-sized tile would not stay in cache.
    if (data.frames > 2) sampling.tile_size = 16;
    const ivec2 tiles = (sampling.size + sampling.tile_size - 1) / sampling.tile_size;
    const int count = tiles.x * tiles.y;
    std::mutex reporting;
    tbb::parallel_for(
        0, count,
        [&](int index) {
            if (target.stop) return;
            const ivec2 corner = ivec2(index % tiles.x, index / tiles.x) * sampling.tile_size;
            kernel.render_tile({&data, &sampling, target.films.data(), corner, &target.stop});
            const std::lock_guard lock(reporting);
            target.on_tile(sampling.share / static_cast<float>(count));
        },
        tbb::simple_partitioner());
}

void trace_block(const Kernel& kernel, World& world, const FrameList& block, const std::vector<double>& shutter,
                 const Sampling& sampling, const TraceTarget& target) {
    if (shutter.empty())
        return trace_tiles(kernel, *world.at(std::vector<double>(block.begin(), block.end())), sampling, target);
    const int moments = static_cast<int>(shutter.size());
    Sampling slice = sampling;
    slice.noise_threshold = 0;
    slice.share = 1 / static_cast<float>(moments);
    for (int moment = 0; moment < moments && !target.stop; ++moment) {
        slice.first_sample = moment * sampling.max_samples / moments;
        slice.max_samples = (moment + 1) * sampling.max_samples / moments - slice.first_sample;
        slice.min_samples = slice.max_samples;
        trace_tiles(kernel, *world.at({&shutter[moment], 1}), slice, target);
    }
}

}  // namespace hoarfrost::inline render
