#pragma once

// What a camera ray's first hit tells: the passes, and the denoiser's guides.

#include "kernel/bsdf/overlay_mix.h"
#include "kernel/camera.h"
#include "kernel/integrator/wavefront.h"
#include "kernel/material.h"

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

// The passes that cannot be averaged: depth, motion and Cryptomatte.
inline void record_hit_data(const Wavefront& wave, const Paths& paths, const SurfaceInteraction& point, Mask active) {
    const Vec2 offset = wave.offset_in_pixel(paths.ray.sampler);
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

// What the camera sees of a surface in each frame, before any light falls on it.
struct Look {
    bool glows = false, is_lit = true;
    Vec3 own_emission;
    Vec3 emission[max_block];
    Vec3 albedo[max_block];
    Vec3 normal[max_block];
};

inline void record_first_hit(Wavefront& wave, const Surface& surface, const Paths& paths,
                             const SurfaceInteraction& point, const OverlayMix& bsdf, const Look& look, Mask first) {
    const auto seen = [&](int frame, const Vec3& value, Float w) {
        return with_w(value * paths.weights[frame].x, w * paths.weights[frame].x);
    };
    if (look.glows) {
        wave.film.add(paths.ray, UInt(slot_emission), first, [&](int frame) {
            if (!wave.data.filters_highlights) return seen(frame, look.emission[frame], 0.0f);
            const Float brightness = max_component(look.emission[frame]) * wave.data.exposure;
            return seen(frame, look.emission[frame], brightness / (1.0f + brightness));
        });
    }
    if (surface.material.unlit) {
        wave.film.add(paths.ray, UInt(slot_unlit), first, [&](int frame) {
            const Float bare = 1.0f - bsdf.coverage(frame);
            return seen(frame, look.own_emission * bare, bare);
        });
    }
    if (wave.film.has_guides()) {
        wave.film.add(paths.ray, UInt(slot_albedo), first,
                      [&](int frame) { return seen(frame, look.albedo[frame], 0.0f); });
        wave.film.add(paths.ray, UInt(slot_normal), first,
                      [&](int frame) { return seen(frame, look.normal[frame], 1.0f); });
    }
    for (int pass = 0; pass < wave.film.layer_passes(); ++pass) {
        wave.film.add(paths.ray, UInt(wave.film.pass_slot(pass)), first, [&](int frame) {
            return seen(frame, Vec3(0.0f), surface.pass == pass ? 1.0f : bsdf.coverage(frame, pass));
        });
    }
    if (wave.film.has_hit_data()) record_hit_data(wave, paths, point, first);
}

}  // namespace hoarfrost::HOARFROST_ISA
