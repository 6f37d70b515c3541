#include "render/quality.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "core/error.h"
#include "core/log.h"
#include "post/denoiser.h"

namespace hoarfrost::inline render {
namespace {

struct Level {
    int min_samples, max_samples;
    float noise_threshold;
};

// By Quality. Without the denoiser, samples alone must make the picture clean.
constexpr Level denoised_levels[] = {{8, 8, 0}, {16, 64, 0.06f}, {32, 512, 0.012f}};
constexpr Level plain_levels[] = {{16, 64, 0.03f}, {32, 512, 0.008f}, {64, 4096, 0.003f}};

}  // namespace

bool is_denoised(const Scene& scene) {
    const bool available = denoiser_name().has_value();
    if (scene.render.denoise == true && !available) {
        throw InputError(
            fmt::format("{}: error: 'denoise' is true, but this build has no Open Image Denoise; leave "
                        "'denoise' out to get a clean picture from more samples",
                        scene.file.string()));
    }
    if (!scene.render.denoise && !available) {
        warn(
            "this build has no denoiser, so a clean picture takes several times as long; to mend that, run "
            "scripts/demo.sh again with a network, or install Open Image Denoise 2.3 or later and build again");
    }
    return scene.render.denoise.value_or(available);
}

Sampling sampling_of(const Scene& scene) {
    const RenderSpec& render = scene.render;
    const bool denoised = is_denoised(scene);
    const Level level = (denoised ? denoised_levels : plain_levels)[static_cast<int>(render.quality)];

    const int max_samples = render.samples.value_or(level.max_samples);
    // Small pictures get small tiles, to keep every core busy. The size must not depend on the thread count.
    constexpr int small_picture = 384 * 384;
    // In eights, which the two halves of a pixel share evenly.
    const int min_samples = std::min(std::max(level.min_samples, max_samples / 512 * 8), max_samples);
    const float threshold = render.noise_threshold.value_or(level.noise_threshold);
    const unsigned usual_samples = threshold > 0 && denoised ? min_samples : max_samples;
    return {.size = render.size,
            .tile_size = render.size.x * render.size.y <= small_picture ? 16 : 32,
            .backdrop_samples = min_samples > 16 || !denoised ? 8 : 4,
            .min_samples = min_samples,
            .max_samples = max_samples,
            .run_bits = static_cast<int>(std::bit_width(usual_samples - 1)),
            .noise_threshold = threshold,
            .bounces = render.bounces,
            .seed = static_cast<uint32_t>(render.seed),
            .edge_fade = render.edge_fade * static_cast<float>(render.size.y),
            .clamp = render.clamp,
            .filter = render.filter};
}

}  // namespace hoarfrost::inline render
