#pragma once

// One tile from first sample to film: camera rays in rounds, until each block of pixels is quiet enough.

#include "kernel/integrator/any_hit.h"
#include "kernel/integrator/shade.h"

namespace hoarfrost::HOARFROST_ISA {

class Tile {
public:
    Tile(const TileJob& job, Workspace& workspace) : wave_(job, workspace), sampling_(*job.sampling) {
        const int width = std::min(sampling_.tile_size, sampling_.size.x - job.corner.x);
        const int height = std::min(sampling_.tile_size, sampling_.size.y - job.corner.y);
        for (int y = 0; y < height; y += patch_size) {
            for (int x = 0; x < width; x += patch_size) {
                patches_.push_back({x, y, std::min(patch_size, width - x), std::min(patch_size, height - y)});
            }
        }
    }

    void render() {
        int done = 0;
        int target = sampling_.noise_threshold > 0 ? std::min(int{backdrop_samples}, sampling_.min_samples)
                                                   : sampling_.max_samples;
        while (!patches_.empty()) {
            add_samples(sampling_.first_sample + done, target - done);
            done = target;
            target = std::clamp(2 * done, sampling_.min_samples, sampling_.max_samples);
            std::erase_if(patches_, [&](const Patch& patch) {
                const bool finished = done == target || is_quiet(patch, done);
                if (finished) resolve(patch, done);
                return finished;
            });
        }
    }

private:
    // Noise is judged over several pixels, because one pixel's estimate of it is too noisy itself.
    static constexpr int patch_size = 4;

    // Enough for pixels that show only the backdrop, or a shadow catcher with little on it.
    static constexpr int backdrop_samples = 8;

    struct Patch {
        int x, y, width, height;
    };

    template <class Visit>
    void for_each_pixel(const Patch& patch, const Visit& visit) const {
        for (int y = patch.y; y < patch.y + patch.height; ++y) {
            for (int x = patch.x; x < patch.x + patch.width; ++x) visit(y * sampling_.tile_size + x, x, y);
        }
    }

    bool is_quiet(const Patch& patch, int samples) const {
        float variance = 0;
        for_each_pixel(patch, [&](int pixel, int, int) {
            variance += samples < sampling_.min_samples && wave_.film.shows_object(pixel)
                            ? infinity
                            : wave_.film.variance(pixel, samples);
        });
        return variance <=
               sampling_.noise_threshold * sampling_.noise_threshold * static_cast<float>(patch.width * patch.height);
    }

    void resolve(const Patch& patch, int samples) const {
        for_each_pixel(patch, [&](int pixel, int x, int y) {
            const size_t index =
                static_cast<size_t>(wave_.job.corner.y + y) * sampling_.size.x + wave_.job.corner.x + x;
            wave_.film.resolve(pixel, index, samples);
        });
    }

    // A packet holds samples of one pixel where it can, which makes it as coherent as a packet can be.
    void add_samples(int first, int count) {
        UInts pixels{UInt(0U)}, samples{UInt(0U)};
        int filled = 0;
        for (const Patch& patch : patches_) {
            for_each_pixel(patch, [&](int pixel, int, int) {
                for (int sample = first; sample < first + count && !wave_.job.stop->load(std::memory_order_relaxed);) {
                    if (filled == 0 && sample + lanes <= first + count) {
                        start_paths(UInt(pixel), UInt::lane_numbers() + sample, Mask::of(true));
                        sample += lanes;
                        continue;
                    }
                    pixels[filled] = pixel;
                    samples[filled] = sample++;
                    if (++filled < lanes) continue;
                    start_paths(UInt::load(pixels.values), UInt::load(samples.values), Mask::of(true));
                    filled = 0;
                }
            });
        }
        if (filled > 0) start_paths(UInt::load(pixels.values), UInt::load(samples.values), Mask::first(filled));
        drain(true);
    }

    void start_paths(UInt pixel, UInt sample, Mask active) {
        const auto [x, y] = wave_.place_of(pixel);
        const Sampler sampler = Sampler::at(x, y, sample, sampling_.seed, sampling_.run_bits);
        const Vec2 offset = sample_filter(sampling_.filter, sampler.pair(0U));
        const CameraData& camera = wave_.data.camera;
        CameraRay ray =
            camera_ray(camera, {(to_float(x) + offset.x + 0.5f) * (2 / static_cast<float>(sampling_.size.x)) - 1.0f,
                                1.0f - (to_float(y) + offset.y + 0.5f) * (2 / static_cast<float>(sampling_.size.y))});
        if (camera.lens_radius > 0) ray = defocus(camera, ray, sampler.pair(1U));

        Paths paths;
        paths.ray = {.origin = ray.origin,
                     .direction = ray.direction,
                     .start = 0.0f,
                     .end = infinity,
                     .pdf = 1e30f,
                     .width = wave_.first_beam_width(),
                     .cell = (pixel << 1) + ((sample >> 2) & 1U),
                     .state = UInt(camera_path),
                     .ignored = 0U,
                     .media = 0U,
                     .sampler = sampler};
        for (int frame = 0; frame < wave_.frames; ++frame) paths.weights[frame] = Vec3(1.0f);
        trace(wave_, paths, active, Query::camera);
        drain(false);
    }

    void drain(bool completely) {
        const FrameData& data = wave_.data;
        wave_.drain(completely, [&](Stage stage, int index, Paths& paths, Mask active) {
            switch (stage) {
                case path_surface:
                    return shade(wave_, data.surfaces[index], paths, active);
                case path_any_hit:
                    return any_hit_paths(wave_, data.stacks[index], paths, active);
                case shadow_any_hit:
                    return any_hit_shadows(wave_, data.stacks[index], paths, active);
                case emitter_any_hit:
                    return any_hit_emitters(wave_, data.stacks[index], paths, active);
                default:
                    return shade_emitters(wave_, data.surfaces[index], paths, active);
            }
        });
    }

    Wavefront wave_;
    const Sampling& sampling_;
    std::vector<Patch> patches_;
};

}  // namespace hoarfrost::HOARFROST_ISA
