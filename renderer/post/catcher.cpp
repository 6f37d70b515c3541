#include "post/catcher.h"

#include <algorithm>

#include "core/color.h"
#include "core/parallel.h"

namespace hoarfrost::inline post {
namespace {

struct Level {
    int step;
    float tolerance;
};

// An edge-stopping à-trous filter on the pixels that have coverage in w; `key` gives the value whose edges stop it.
// The catcher is flat and plain, so a few levels do what the denoiser would in a fraction of the time.
template <class Key>
void smooth(Image& image, std::initializer_list<Level> levels, Key key) {
    Image next(image.width, image.height);
    Grid<float> keys(image.width, image.height);
    for (const Level& level : levels) {
        const int step = level.step;
        for_each_pixel(image, [&](int x, int y) {
            if (image.at(x, y).w > 0) keys.at(x, y) = key(image.at(x, y)) / level.tolerance;
        });
        for_each_pixel(image, [&](int x, int y) {
            if (image.at(x, y).w <= 0) return;
            vec4 sum(0);
            for (int j = y < step ? y : y - step; j <= y + step && j < image.height; j += step) {
                for (int i = x < step ? x : x - step; i <= x + step && i < image.width; i += step) {
                    const float difference = keys.at(i, j) - keys.at(x, y);
                    sum += image.at(i, j) *
                           ((i == x ? 0.5f : 0.25f) * (j == y ? 0.5f : 0.25f) / (1 + difference * difference));
                }
            }
            next.at(x, y) = sum;
        });
        std::swap(image, next);
    }
}

// Both sums come from the same rays, so they cancel exactly where nothing is near.
float light_kept(vec4 shade) { return std::min((shade.x + 1e-12f) / (shade.y + 1e-12f), 1.0f); }

}  // namespace

Image catcher_effect(const Film& film, bool denoised) {
    Image shade = film.catcher_shade, glow = film.catcher_glow;
    const bool glows = std::ranges::any_of(glow.pixels, [](const vec4& pixel) { return pixel != vec4(0); });
    for_each_pixel(glow, [&](int x, int y) { glow.at(x, y).w = shade.at(x, y).w; });
    if (denoised) smooth(shade, {{1, 0.8f}, {2, 0.3f}, {4, 0.1f}, {8, 0.03f}}, light_kept);
    if (denoised && glows) {
        smooth(glow, {{1, 2}, {2, 1}, {4, 0.3f}, {8, 0.08f}, {16, 0.03f}},
               [](vec4 light) { return std::sqrt(luminance(light) / light.w); });
    }
    for_each_pixel(glow, [&](int x, int y) {
        const float coverage = film.catcher_shade.at(x, y).w;
        vec4& effect = glow.at(x, y);
        effect = effect.w > 0 ? vec4(vec3(effect) / effect.w, 1 - light_kept(shade.at(x, y))) * coverage : vec4(0);
    });
    return glow;
}

}  // namespace hoarfrost::inline post
