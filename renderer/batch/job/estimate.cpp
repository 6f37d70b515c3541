#include "batch/job/estimate.h"

#include <algorithm>

#include <tbb/task_arena.h>

#include "batch/job/pipeline.h"
#include "output/movie/frame_sequence.h"
#include "output/movie/movie.h"
#include "platform/memory.h"
#include "platform/threads.h"

// What the program, the assets and the world take is measured, by loading them. What frames add is worked out, with
// figures that scripts/bench/growth.py holds against real runs.
namespace hoarfrost::inline batch {
namespace {

// Core seconds a pixel, on a processor with AVX2.
constexpr double finishing_seconds = 7e-8, denoising_seconds = 3e-6;

// Open Image Denoise's working memory, which it caps by cutting large pictures into tiles.
double denoiser_bytes(double pixels) { return 8e6 + std::min(535 * pixels, 340e6); }

// Decoded frames up to FrameSequence's cache, and those being read.
double encoding_bytes(const Job& job, double pixels, double threads) {
    const auto frames = static_cast<double>(job.frames().size());
    const double frame_bytes = 4 * pixels, cache = FrameSequence::cache_bytes;
    const double reading = std::min({frames, threads, std::max(cache / frame_bytes / 2, 2.0)});
    return std::min(frames * frame_bytes, cache) + reading * 2 * frame_bytes;
}

double ffmpeg_bytes(const Job& job, double pixels) {
    double most = 0;
    for (const OutputSpec& movie : job.movies()) {
        const Format format = format_of(movie.path);
        const double per_pixel = format >= Format::mp4 ? 175 : 22;
        if (needs_ffmpeg(format)) most = std::max(most, 60e6 + per_pixel * pixels);
    }
    return most;
}

}  // namespace

Estimate estimate_job(Job& job) {
    const std::vector<FrameList> blocks = job.renderer().blocks(job.frames());
    const FrameRenderer::Trial trial = job.renderer().try_fullest(blocks);
    const MemoryUse loaded = memory_use();

    const ivec2 size = job.scene().render.size;
    const double pixels = static_cast<double>(size.x) * size.y;
    const auto frames = static_cast<double>(job.frames().size());
    const auto block_count = static_cast<double>(blocks.size());
    const double threads = tbb::this_task_arena::max_concurrency();
    const double states = std::min(static_cast<double>(trial.states), frames);

    // Core seconds for each frame. The stages hold threads in these proportions.
    const double tracing = trial.tracing_core_seconds / states;
    const double denoising = denoising_seconds * pixels * trial.denoised_share / states;
    const double finishing = finishing_seconds * pixels;
    const double work = tracing + denoising + finishing;

    const FrameRenderer::Bytes bytes = job.renderer().frame_bytes();
    const PipelineWidth width = pipeline_width(bytes, trial.states);
    // A block's frames arrive all at once.
    const double being_finished =
        std::min({std::max(states, threads * finishing / work), static_cast<double>(width.finishing), frames});
    const double being_traced = states * static_cast<double>(width.blocks);
    const double behind = (threads - 1) * denoising / work + (threads > 1 ? 1 : 0);
    const double traced_frames =
        std::min({being_traced + behind, static_cast<double>(width.waiting) - 1 + states, frames});
    const double denoisers = denoising > 0 ? std::min<double>(FrameRenderer::denoisers(), frames) : 0;

    constexpr double writers_bytes = 6e6;
    const double throughout = loaded.now + writers_bytes + denoisers * denoiser_bytes(pixels * trial.denoised_share);
    const double rendering =
        traced_frames * bytes.film + std::min(being_traced, frames) * bytes.tracing + being_finished * bytes.finishing;
    const bool encodes = job.makes_movies() && !job.movies().empty();
    return {.seconds = trial.building_seconds + trial.tracing_seconds * block_count +
                       (denoising * std::min(frames, states * block_count) + finishing * frames) /
                           std::min<double>(threads, default_threads()),
            .peak_bytes = std::max(
                loaded.peak, throughout + std::max(rendering, encodes ? encoding_bytes(job, pixels, threads) : 0)),
            .encoder_bytes = encodes ? ffmpeg_bytes(job, pixels) : 0};
}

}  // namespace hoarfrost::inline batch
