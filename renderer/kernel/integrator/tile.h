#pragma once

// One tile from first sample to film: camera rays in rounds, until each pixel is quiet enough.

#include "kernel/integrator/any_hit.h"
#include "kernel/integrator/noise_map.h"
#include "kernel/integrator/shade.h"

namespace hoarfrost::HOARFROST_ISA {

struct TileState : TileProgress {
    TileFilm film;
    NoiseMap noise;
    std::vector<int> noisy_pixels;
    std::vector<int> pixel_samples;
};

class Tile {
public:
    Tile(const TileJob& job, Workspace& workspace, TileState& state)
        : wave_(job, workspace, state.film),
          sampling_(*job.sampling),
          state_(state),
          width_(std::min(sampling_.tile_size, sampling_.size.x - job.corner.x)),
          height_(std::min(sampling_.tile_size, sampling_.size.y - job.corner.y)) {
        state.film.attach(job);
        if (state.samples > 0) return;
        state.film.clear();
        state.noise.reset(sampling_.tile_size, width_, height_);
        state.pixel_samples.assign(static_cast<size_t>(sampling_.tile_size) * height_, 0);
        state.noisy_pixels.clear();
        // In squares, so that rays that follow each other meet the same triangles and texels.
        constexpr int square = 4;
        for (int top = 0; top < height_; top += square) {
            for (int left = 0; left < width_; left += square) {
                for (int y = top; y < std::min(top + square, height_); ++y) {
                    for (int x = left; x < std::min(left + square, width_); ++x)
                        state.noisy_pixels.push_back(y * sampling_.tile_size + x);
                }
            }
        }
    }

    void render() {
        int& done = state_.samples;
        int round_end = 0;
        while (!state_.noisy_pixels.empty() && done < state_.until) {
            while (round_end <= done) round_end = sampling_.round_end(round_end);
            const int count = std::min(round_end, state_.until) - done;
            add_samples(done, count);
            done += count;
            if (done == round_end) retire_quiet_pixels(done);
        }
        state_.is_finished = state_.noisy_pixels.empty();
        for (int y = 0; state_.is_finished && y < height_; ++y) {
            const size_t row = static_cast<size_t>(wave_.job.corner.y + y) * sampling_.size.x + wave_.job.corner.x;
            const int first = y * sampling_.tile_size;
            wave_.film.resolve(first, row, &state_.pixel_samples[first], width_);
        }
    }

private:
    void retire_quiet_pixels(int samples) {
        for (const int pixel : state_.noisy_pixels) state_.pixel_samples[pixel] = samples;
        if (samples == sampling_.max_samples) return state_.noisy_pixels.clear();
        const auto count = static_cast<float>(samples);
        const int enough = wave_.data.environment.is_oversampled ? sampling_.min_samples / 2 : sampling_.min_samples;
        for (const int pixel : state_.noisy_pixels) {
            const bool too_few = samples < enough && wave_.film.shows_object(pixel);
            state_.noise.set(pixel, too_few ? infinity : wave_.film.variance(pixel, samples) * count);
        }
        state_.noise.pool();
        // A pixel that stops short of the minimum must be quieter still, since so few samples tell little of its noise.
        const float caution = samples < sampling_.min_samples ? 0.5f : 1;
        const float tolerated = sampling_.noise_threshold * sampling_.noise_threshold * count * caution;
        std::erase_if(state_.noisy_pixels, [&](int pixel) { return state_.noise.pooled(pixel) <= tolerated; });
    }

    // A packet holds samples of one pixel where it can, which makes it as coherent as a packet can be.
    void add_samples(int first, int count) {
        UInts pixels{UInt(0U)}, samples{UInt(0U)};
        int filled = 0;
        for (const int pixel : state_.noisy_pixels) {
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

        // A pixel's two cells take turns by fours, which are added at once. The first eight must fill both sooner.
        const UInt half = select(sample < 8U, sample >> 1, sample >> 2) & 1U;
        Paths paths;
        paths.ray = {.origin = ray.origin,
                     .direction = ray.direction,
                     .start = 0.0f,
                     .end = infinity,
                     .pdf = 1e30f,
                     .width = wave_.first_beam_width(),
                     .cell = (pixel << 1) + half,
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
    int width_, height_;
};

}  // namespace hoarfrost::HOARFROST_ISA
