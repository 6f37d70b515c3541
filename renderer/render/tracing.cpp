#include "render/tracing.h"

#include <tbb/parallel_for.h>

namespace hoarfrost::inline render {

void TraceTarget::describe(const FrameData& data) const {
    for (Film* film : films) {
        if (film == nullptr) continue;
        film->exposure = data.exposure;
        film->filters_highlights = data.filters_highlights;
        film->has_noisy_alpha = data.has_rough_glass && !data.environment_visible;
    }
}

std::vector<ivec2> tile_corners(const Sampling& sampling) {
    std::vector<ivec2> corners;
    for (int y = 0; y < sampling.size.y; y += sampling.tile_size) {
        for (int x = 0; x < sampling.size.x; x += sampling.tile_size) corners.emplace_back(x, y);
    }
    return corners;
}

void trace_tiles(const Kernel& kernel, const FrameData& data, Sampling sampling, const TraceTarget& target) {
    target.describe(data);
    // A block's sums for a full-sized tile would not stay in cache.
    if (data.frames > 2) sampling.tile_size = 16;
    const std::vector<ivec2> corners = tile_corners(sampling);
    tbb::parallel_for(
        size_t{0}, corners.size(),
        [&](size_t tile) {
            if (target.stop) return;
            kernel.render_tile({&data, &sampling, target.films.data(), corners[tile], &target.stop});
            target.on_tile(1 / static_cast<float>(corners.size()));
        },
        tbb::simple_partitioner());
}

}  // namespace hoarfrost::inline render
