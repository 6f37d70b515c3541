#include "post/catcher.h"

#include <algorithm>

#include "core/color.h"
#include "post/pixels.h"

namespace hoarfrost {
namespace {

struct Light {
    Image lit, open;

    float ratio(int x, int y) const { return luminance(lit.at(x, y)) / std::max(luminance(open.at(x, y)), 1e-20f); }
};

// One level of an edge-stopping à-trous filter. The catcher is flat and plain, so its only edges are shadows', and a
// few such levels do what the denoiser would in a fraction of the time.
Light smoothed(const Light& light, const Image& coverage, int step, float tolerance) {
    const int width = coverage.width, height = coverage.height;
    Light result{Image(width, height), Image(width, height)};
    Grid<float> ratios(width, height);
    for_each_pixel(coverage, [&](int x, int y) {
        if (coverage.at(x, y).w > 0) ratios.at(x, y) = std::min(light.ratio(x, y), 2.0f);
    });
    for_each_pixel(coverage, [&](int x, int y) {
        if (coverage.at(x, y).w <= 0) return;
        vec4 lit(0), open(0);
        for (int j = y < step ? y : y - step; j <= y + step && j < height; j += step) {
            for (int i = x < step ? x : x - step; i <= x + step && i < width; i += step) {
                const float difference = (ratios.at(i, j) - ratios.at(x, y)) / tolerance;
                const float weight = (i == x ? 0.5f : 0.25f) * (j == y ? 0.5f : 0.25f) / (1 + difference * difference);
                lit += light.lit.at(i, j) * weight;
                open += light.open.at(i, j) * weight;
            }
        }
        result.lit.at(x, y) = lit;
        result.open.at(x, y) = open;
    });
    return result;
}

}  // namespace

Image catcher_effect(const Film& film, bool smooth) {
    Light light{film.catcher_lit, film.catcher_open};
    if (smooth) {
        for (const auto& [step, tolerance] : {std::pair{1, 0.6f}, {2, 0.2f}, {4, 0.06f}}) {
            light = smoothed(light, film.catcher_open, step, tolerance);
        }
    }
    Image effect(film.color.width, film.color.height);
    for_each_pixel(effect, [&](int x, int y) {
        const float coverage = film.catcher_open.at(x, y).w;
        if (coverage <= 0) return;
        const vec4 open = light.open.at(x, y);
        const vec3 lit(light.lit.at(x, y));
        // Both sums come from the same rays, so they cancel exactly where nothing is near.
        const float kept = std::min(min_component((lit + 1e-12f) / (vec3(open) + 1e-12f)), 1.0f);
        const vec3 added = glm::max(lit - vec3(open) * kept, 0.0f) / open.w;
        effect.at(x, y) = vec4(added, 1 - kept) * coverage;
    });
    return effect;
}

}  // namespace hoarfrost
