#pragma once

// Passes that cannot be averaged: depth, motion and Cryptomatte.

#include "kernel/camera.h"
#include "kernel/integrator/wavefront.h"

namespace hoarfrost::HOARFROST_ISA {

inline void count_matte(Mattes& mattes, uint32_t id, float weight) {
    for (int i = 0; i < Mattes::capacity; ++i) {
        if (mattes.samples[i] == 0) mattes.ids[i] = id;
        if (mattes.ids[i] != id) continue;
        mattes.samples[i] += weight;
        return;
    }
}

// How far the points move on the screen, in pixels, on the way to a neighbouring frame.
inline Vec2 screen_motion(const Wavefront& wave, const SurfaceInteraction& point, int neighbour) {
    if (!wave.sampling.motion_vectors) return {0.0f, 0.0f};
    const Vec2 now = project(wave.data.camera, point.position);
    const Vec2 then = project(wave.data.neighbour_cameras[neighbour],
                              point.triangles.position([&](const KernelInstance& instance) -> const Placement& {
                                  return instance.neighbours[neighbour];
                              }));
    return {(then.x - now.x) * (0.5f * static_cast<float>(wave.sampling.size.x)),
            (then.y - now.y) * (0.5f * static_cast<float>(wave.sampling.size.y))};
}

inline void record_hit_data(const Wavefront& wave, const Paths& paths, const SurfaceInteraction& point, Mask active) {
    const Vec2 offset = sample_filter(wave.sampling.filter, paths.ray.sampler.pair(0U));
    const Floats distances(sqr(offset.x) + sqr(offset.y));
    const Floats depths(camera_depth(wave.data.camera, point.position));
    const Vec2 previous = screen_motion(wave, point, 0), next = screen_motion(wave, point, 1);
    const Floats motion[4] = {Floats(next.x), Floats(next.y), Floats(previous.x), Floats(previous.y)};
    const UInts pixels(paths.ray.cell >> 1);
    const int tile_size = wave.sampling.tile_size;
    for (int frame = 0; frame < wave.frames; ++frame) {
        Film* film = wave.job.films[frame];
        if (film == nullptr) continue;
        const Floats weights(paths.weights[frame].x);
        for_each_lane(active & (paths.weights[frame].x > 0.0f), [&](int lane) {
            const size_t index =
                static_cast<size_t>(wave.job.corner.y + pixels[lane] / tile_size) * wave.sampling.size.x +
                wave.job.corner.x + pixels[lane] % tile_size;
            if (!film->mattes.pixels.empty())
                count_matte(film->mattes.pixels[index], point.triangles.instance(lane).matte, weights[lane]);
            if (film->central.pixels.empty()) return;
            CentralHit& central = film->central.pixels[index];
            const bool in_front = distances[lane] == central.distance_to_center && depths[lane] < central.depth;
            if (distances[lane] >= central.distance_to_center && !in_front) return;
            central = {
                distances[lane], depths[lane], {motion[0][lane], motion[1][lane], motion[2][lane], motion[3][lane]}};
        });
    }
}

}  // namespace hoarfrost::HOARFROST_ISA
