#include "post/denoiser.h"

#include <algorithm>

#include <tbb/task_arena.h>

#include "core/color.h"
#include "post/oidn.h"

namespace hoarfrost::inline post {
namespace {

std::optional<Crop> surfaces_in(const Film& film) {
    const ivec2 size(film.color.width, film.color.height);
    Crop crop{size, ivec2(0)};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            if (film.normal.at(x, y).w > 0)
                crop = {glm::min(crop.low, ivec2(x, y)), glm::max(crop.high, ivec2(x, y) + 1)};
        }
    }
    if (crop.high.x == 0) return std::nullopt;
    constexpr int margin = 4;
    return Crop{glm::max(crop.low - margin, 0) / network_grid * network_grid,
                glm::min((crop.high + margin + network_grid - 1) / network_grid * network_grid, size)};
}

}  // namespace

int denoiser_count() { return std::clamp(tbb::this_task_arena::max_concurrency() / 8, 1, 8); }

double denoised_share(const Film& film) {
    const std::optional<Crop> crop = surfaces_in(film);
    const ivec2 size = crop ? crop->high - crop->low : ivec2(0);
    return static_cast<double>(size.x) * size.y / static_cast<double>(film.color.pixels.size());
}

Image Denoiser::cleaned(const Film& film, const Crop& crop) const {
    return filtered(film.color, film, crop, film.exposure, *this);
}

void Denoiser::clean_light(Film& film) const {
    const std::optional<Crop> crop = surfaces_in(film);
    if (!crop) return;
    const Image clean = cleaned(film, *crop);
    for (int y = 0; y < clean.height; ++y) {
        for (int x = 0; x < clean.width; ++x) {
            vec4& pixel = film.color.at(crop->low.x + x, crop->low.y + y);
            if (film.normal.at(crop->low.x + x, crop->low.y + y).w > 0) pixel = vec4(vec3(clean.at(x, y)), pixel.w);
        }
    }
}

void Denoiser::clean_alpha(Film& film) const {
    if (!film.has_noisy_alpha) return;
    constexpr float opaque = 1e-4f;
    Image through(film.color.width, film.color.height);
    for (size_t i = 0; i < through.pixels.size(); ++i) {
        through.pixels[i] = vec4(std::max(film.normal.pixels[i].w - film.color.pixels[i].w, 0.0f));
    }
    if (std::ranges::none_of(through.pixels, [](const vec4& share) { return share.x > opaque; })) return;
    const Crop crop = surfaces_in(film).value_or(Crop());
    const Image clean = filtered(through, film, crop, 1, {true, stop});
    for (int y = crop.low.y; y < crop.high.y; ++y) {
        for (int x = crop.low.x; x < crop.high.x; ++x) {
            const auto shows = [&](int i, int j) {
                return through.at(std::clamp(i, 0, through.width - 1), std::clamp(j, 0, through.height - 1)).x > opaque;
            };
            if (!shows(x, y) && !((shows(x - 1, y) && shows(x + 1, y)) || (shows(x, y - 1) && shows(x, y + 1))))
                continue;
            const float covered = film.normal.at(x, y).w, before = film.color.at(x, y).w;
            const float alpha =
                covered - std::clamp(luminance(clean.at(x - crop.low.x, y - crop.low.y)), 0.0f, covered);
            film.color.at(x, y).w = alpha;
            if (!film.catcher_shade.empty() && before < 1) film.catcher_shade.at(x, y) *= (1 - alpha) / (1 - before);
        }
    }
}

}  // namespace hoarfrost::inline post
