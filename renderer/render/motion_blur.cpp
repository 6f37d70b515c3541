#include "render/motion_blur.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include <tbb/parallel_for.h>

namespace hoarfrost::inline render {
namespace {

constexpr int shutter_moments = 64;
// In pixels. Moments further apart could miss a patch that a thin object sweeps over, and leave a gap in its streak.
constexpr float widest_step = 3;
// Blur puts noise in the alpha and the denoiser's guides too, where nothing removes it.
constexpr float strictness = 4;

// Where some vertices of each instance, and the top of `first`'s plane of focus, lie in a camera's view. The unit is
// half the picture's height, and they are measured as angles so that those beside or behind the camera count too.
std::vector<vec2> landmarks(const SceneGraph& graph, const FrameData& data, const CameraData& first) {
    constexpr size_t vertices_of_each = 64;
    const CameraData& camera = data.camera;
    std::vector<vec2> places;
    const auto add = [&](vec3 point) {
        const vec3 relative = point - camera.position;
        const float distance = camera.orthographic ? 1 : std::max(glm::length(relative), 1e-20f);
        places.push_back(vec2(glm::dot(relative, camera.right), glm::dot(relative, camera.up)) /
                         (distance * camera.half_size.y));
    };
    add(first.position +
        (first.forward + first.up * (first.orthographic ? 0 : first.half_size.y)) * first.focus_distance);
    for (size_t index = 0; index < graph.instances().size(); ++index) {
        const Placement& placed = data.instances[index].now;
        const size_t count = graph.instances()[index].rest().positions.size();
        for (size_t vertex = 0; vertex < count; vertex += count / vertices_of_each + 1)
            add(placed.to_world.point(placed.positions[vertex]));
    }
    return places;
}

// The furthest that anything moves from one time to another, in half heights. Sparks cannot be followed.
float furthest_move(World& world, double from, double to) {
    std::vector<vec2> before;
    CameraData first;
    {
        const std::shared_ptr<const FrameData> data = world.at({&from, 1});
        if (!data->sprites.empty()) return infinity;
        first = data->camera;
        before = landmarks(world.graph(), *data, first);
    }
    float furthest = 0;
    for (const auto& [was, is] : std::views::zip(before, landmarks(world.graph(), *world.at({&to, 1}), first)))
        furthest = std::max(furthest, glm::distance(was, is));
    return furthest;
}

// The moment to take at a turn. Each power of two of the first turns is spread evenly over the time, near the middles
// of its equal parts. `moments` is a power of two.
int spread_moment(int turn, int moments) {
    int moment = 0;
    for (int bit = 1; bit < moments; bit *= 2) moment = 2 * moment + ((turn & bit) != 0 ? 1 : 0);
    constexpr int thirds = 0b010101;
    return (moment ^ thirds) & (moments - 1);
}

// Samples up to `until` are taken at `time`.
struct Turn {
    double time;
    int until;
};

std::vector<Turn> plan_turns(std::span<const double> times, const Sampling& sampling) {
    const int moments = static_cast<int>(times.size());
    std::vector<Turn> turns;
    for (int done = 0; done < sampling.max_samples; done = turns.back().until) {
        const int samples = sampling.round_end(done) - done, count = std::min(samples, moments);
        for (int i = 1; i <= count; ++i) {
            const int turn = static_cast<int>(turns.size()) % moments;
            turns.push_back({times[sampling.noise_threshold > 0 ? spread_moment(turn, moments) : turn],
                             done + i * samples / count});
        }
    }
    return turns;
}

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

Sampling blurred_sampling(World& world, std::span<const double> times, Sampling sampling) {
    const size_t moments = times.size();
    const bool may_stop = std::has_single_bit(moments) && sampling.min_samples < sampling.max_samples;
    if (!may_stop) sampling.noise_threshold = 0;
    if (sampling.noise_threshold <= 0) return sampling;
    sampling.strictness = strictness;
    // Most pixels on objects then go on to the end.
    sampling.run_bits = static_cast<int>(std::bit_width(moments - 1));
    float step = 0;
    for (const size_t moment : {size_t{1}, moments / 2, moments - 1})
        step = std::max(step, furthest_move(world, times[moment - 1], times[moment]));
    const float share = std::min(step * 0.5f * static_cast<float>(sampling.size.y) / widest_step, 1.0f);
    const auto needed =
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(share * static_cast<float>(moments)))));
    sampling.backdrop_samples = std::max(sampling.backdrop_samples, needed);
    sampling.min_samples =
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(sampling.min_samples, needed))));
    sampling.min_samples = std::min(sampling.min_samples, sampling.max_samples);
    return sampling;
}

void trace_blurred(const Kernel& kernel, World& world, std::span<const double> times, Sampling sampling,
                   const TraceTarget& target) {
    struct OpenTile {
        ivec2 corner;
        std::unique_ptr<TileProgress, void (*)(TileProgress*)> progress;
    };
    sampling = blurred_sampling(world, times, sampling);
    const std::vector<Turn> turns = plan_turns(times, sampling);
    const std::vector<ivec2> corners = tile_corners(sampling);
    const float sample_share = 1 / (static_cast<float>(corners.size()) * static_cast<float>(sampling.max_samples));
    for (const auto part :
         corners | std::views::chunk(blurred_pixels_at_once / sampling.tile_size / sampling.tile_size)) {
        std::vector<OpenTile> tiles;
        for (const ivec2 corner : part) tiles.push_back({corner, {kernel.new_progress(), kernel.delete_progress}});
        for (auto turn = turns.begin(); !tiles.empty() && !target.stop; ++turn) {
            const std::shared_ptr<const FrameData> data = world.at({&turn->time, 1});
            target.describe(*data);
            tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t index) {
                TileProgress& progress = *tiles[index].progress;
                const int before = progress.samples;
                progress.until = turn->until;
                kernel.render_tile(
                    {data.get(), &sampling, target.films.data(), tiles[index].corner, &target.stop, &progress});
                const int reached = progress.is_finished ? sampling.max_samples : progress.samples;
                target.on_tile(static_cast<float>(reached - before) * sample_share);
            });
            std::erase_if(tiles, [](const OpenTile& tile) { return tile.progress->is_finished; });
        }
    }
}

}  // namespace hoarfrost::inline render
