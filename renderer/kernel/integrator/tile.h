#pragma once

// One tile from first sample to film: camera rays in rounds, until each block of pixels is quiet enough.

#include "kernel/integrator/any_hit.h"
#include "kernel/integrator/shade.h"

namespace hoarfrost::HOARFROST_ISA {

// Noise is judged over several pixels, because one pixel's estimate of it is too noisy itself.
struct Patch {
    int x, y, width, height;
};
inline constexpr int patch_size = 4;

struct TileState : TileProgress {
    TileFilm film;
    std::vector<Patch> patches;  // that are still noisy
};

class Tile {
public:
    Tile(const TileJob& job, Workspace& workspace, TileState& state)
        : wave_(job, workspace, state.film), sampling_(*job.sampling), state_(state) {
        state.film.attach(job);
        if (state.samples > 0) return;
        state.film.clear();
        state.patches.clear();
        const int width = std::min(sampling_.tile_size, sampling_.size.x - job.corner.x);
        const int height = std::min(sampling_.tile_size, sampling_.size.y - job.corner.y);
        for (int y = 0; y < height; y += patch_size) {
            for (int x = 0; x < width; x += patch_size) {
                state.patches.push_back({x, y, std::min(patch_size, width - x), std::min(patch_size, height - y)});
            }
        }
    }

    void render() {
        int& done = state_.samples;
        int round_end = 0;
        while (!state_.patches.empty() && done < state_.until) {
            while (round_end <= done) round_end = sampling_.round_end(round_end);
            const int count = std::min(round_end, state_.until) - done;
            add_samples(done, count);
            done += count;
            if (done < round_end) break;
            std::erase_if(state_.patches, [&](const Patch& patch) {
                const bool finished = done == sampling_.max_samples || is_quiet(patch, done);
                if (finished) resolve(patch, done);
                return finished;
            });
        }
        state_.is_finished = state_.patches.empty();
    }

private:
    template <class Visit>
    void for_each_pixel(const Patch& patch, const Visit& visit) const {
        for (int y = patch.y; y < patch.y + patch.height; ++y) {
            for (int x = patch.x; x < patch.x + patch.width; ++x) visit(y * sampling_.tile_size + x);
        }
    }

    bool is_quiet(const Patch& patch, int samples) const {
        float variance = 0;
        for_each_pixel(patch, [&](int pixel) {
            variance += samples < sampling_.min_samples && wave_.film.shows_object(pixel)
                            ? infinity
                            : wave_.film.variance(pixel, samples);
        });
        return variance <=
               sampling_.noise_threshold * sampling_.noise_threshold * static_cast<float>(patch.width * patch.height);
    }

    void resolve(const Patch& patch, int samples) const {
        for (int y = patch.y; y < patch.y + patch.height; ++y) {
            const size_t row = static_cast<size_t>(wave_.job.corner.y + y) * sampling_.size.x + wave_.job.corner.x;
            wave_.film.resolve(y * sampling_.tile_size + patch.x, row + patch.x, patch.width, samples);
        }
    }

    // A packet holds samples of one pixel where it can, which makes it as coherent as a packet can be.
    void add_samples(int first, int count) {
        UInts pixels{UInt(0U)}, samples{UInt(0U)};
        int filled = 0;
        for (const Patch& patch : state_.patches) {
            for_each_pixel(patch, [&](int pixel) {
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
        const Vec2 offset = wave_.offset_in_pixel(sampler);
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
    TileState& state_;
};

}  // namespace hoarfrost::HOARFROST_ISA
