#include "post/inbetween.h"

#include <algorithm>

#include "core/parallel.h"

namespace hoarfrost::inline post {
namespace {

// Stands for the gloss, which a black surface still reflects.
constexpr float least_albedo = 0.05f;
// Where the keys look less different than this, the time decides between them.
constexpr float least_change = 0.055f;
// How much a normal counts, beside an albedo, in telling which key a pixel is like.
constexpr float normal_weight = 0.3f;
// The residual is averaged over cells of this many pixels on a side.
constexpr int cell_size = 4;

// In levels of an 8-bit picture, over a square of the network's grid: the most that the smoothed residual may be, and
// the most that the rest of it may be where it rivals the keys' own noise.
constexpr float tolerated_shift = 3, tolerated_grain = 1.5f;
constexpr float rival_share = 0.8f;

float length_squared(vec4 v) { return glm::dot(v, v); }

vec4 rgb(vec4 pixel) { return {vec3(pixel), 0}; }

// What a pixel's scattered light is roughly in proportion to.
vec4 reflectance(vec4 albedo, vec4 normal) { return albedo + (least_albedo * normal.w + 1e-4f); }

// Turns the light of a pixel with these guides into that of the film's.
vec4 gain_to(const Film& film, size_t i, vec4 albedo, vec4 normal) {
    constexpr float most = 4;
    return rgb(glm::min(reflectance(film.albedo.pixels[i], film.normal.pixels[i]) / reflectance(albedo, normal), most));
}

// Where the film's pixel lies on the way from one key's to the other's.
float blend_at(size_t i, const Film& film, const KeyFilm& before, const KeyFilm& after, float between) {
    float along = least_change * least_change * between, whole = least_change * least_change;
    const auto compare = [&](vec4 from, vec4 now, vec4 to) {
        along += glm::dot(now - from, to - from);
        whole += length_squared(to - from);
    };
    const vec4 weights(vec3(normal_weight), 1);
    const auto shown = [&](const Image& light) {
        return glm::sqrt(glm::max(rgb(light.pixels[i]) * film.exposure, 0.0f));
    };
    compare(before.film.albedo.pixels[i], film.albedo.pixels[i], after.film.albedo.pixels[i]);
    compare(before.film.normal.pixels[i] * weights, film.normal.pixels[i] * weights,
            after.film.normal.pixels[i] * weights);
    compare(shown(before.noisy), shown(film.color), shown(after.noisy));
    return std::clamp(along / whole, 0.0f, 1.0f);
}

struct Prediction {
    Image light;     // the blend of the clean keys
    Image residual;  // what the film has beyond the same blend of the noisy keys
};

Prediction predict(const Film& film, const KeyFilm& before, const KeyFilm& after, float between) {
    const int width = film.color.width, height = film.color.height;
    Prediction prediction{{width, height}, {width, height}};
    for_each_index(film.color.pixels.size(), row_grain * width, [&](size_t i) {
        if (film.normal.pixels[i].w <= 0) return;
        const float blend = blend_at(i, film, before, after, between);
        const auto mixed = [&](const Image& a, const Image& b) { return glm::mix(a.pixels[i], b.pixels[i], blend); };
        const vec4 gain = gain_to(film, i, mixed(before.film.albedo, after.film.albedo),
                                  mixed(before.film.normal, after.film.normal));
        prediction.light.pixels[i] = mixed(before.film.color, after.film.color) * gain;
        prediction.residual.pixels[i] = rgb(film.color.pixels[i]) - mixed(before.noisy, after.noisy) * gain;
    });
    return prediction;
}

// The light that is left when its grain is averaged away, shared out by the pixels' reflectance.
Image smoothed(const Image& light, const Film& film) {
    const ivec2 size(light.width, light.height), last = (size - 1) / cell_size;
    Image sums(last.x + 1, last.y + 1), reflecting = sums;
    for_each_pixel(sums, [&](int column, int row) {
        for (int y = row * cell_size; y < std::min((row + 1) * cell_size, size.y); ++y) {
            for (int x = column * cell_size; x < std::min((column + 1) * cell_size, size.x); ++x) {
                sums.at(column, row) += light.at(x, y);
                reflecting.at(column, row) += reflectance(film.albedo.at(x, y), film.normal.at(x, y));
            }
        }
    });
    Image smooth(size.x, size.y);
    for_each_index(size.y, row_grain, [&](size_t index) {
        const auto y = static_cast<int>(index);
        const auto place = [](int pixel) {
            return std::max((static_cast<float>(pixel) + 0.5f) / cell_size - 0.5f, 0.0f);
        };
        const int above = static_cast<int>(place(y)), below = std::min(above + 1, last.y);
        std::vector<std::pair<vec4, vec4>> row(last.x + 2);
        for (int column = 0; column < std::ssize(row); ++column) {
            const auto down = [&](const Image& cells) {
                return glm::mix(cells.at(std::min(column, last.x), above), cells.at(std::min(column, last.x), below),
                                glm::fract(place(y)));
            };
            row[column] = {down(sums), down(reflecting)};
        }
        for (int x = 0; x < size.x; ++x) {
            if (film.normal.at(x, y).w <= 0) continue;
            const int left = static_cast<int>(place(x));
            const float across = place(x) - static_cast<float>(left);
            smooth.at(x, y) = glm::mix(row[left].first, row[left + 1].first, across) /
                              glm::mix(row[left].second, row[left + 1].second, across) *
                              reflectance(film.albedo.at(x, y), film.normal.at(x, y));
        }
    });
    return smooth;
}

// For each square of the network's grid, how far the prediction is from serving: it does so up to 1.
Grid<float> misfits(const Film& film, const Prediction& prediction, const Image& shift) {
    const ivec2 size(shift.width, shift.height), squares = (size + network_grid - 1) / network_grid;
    Grid<float> misfit(squares.x, squares.y);
    for_each_index(misfit.pixels.size(), row_grain, [&](size_t square) {
        const ivec2 low = ivec2(square % squares.x, square / squares.x) * network_grid;
        const ivec2 high = glm::min(low + network_grid, size);
        vec3 sums(0);
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) {
                if (film.normal.at(x, y).w <= 0) continue;
                const vec4 light = prediction.light.at(x, y), residual = prediction.residual.at(x, y);
                // The slope of a square root, which stands for the display's curve, flattened above white.
                const vec4 level = glm::max(light + shift.at(x, y) + film.direct.at(x, y), 0.0f) * film.exposure;
                const vec4 slope = (255 * 0.5f * film.exposure) / glm::sqrt((level + 0.005f) * (1.0f + level * level));
                sums +=
                    vec3(length_squared(shift.at(x, y) * slope), length_squared((residual - shift.at(x, y)) * slope),
                         length_squared((rgb(film.color.at(x, y)) - residual - light) * slope));
            }
        }
        const vec3 rms = glm::sqrt(sums / (3.0f * network_grid * network_grid));
        misfit.pixels[square] =
            std::max(rms.x / tolerated_shift, rms.y / std::max(rival_share * rms.z, tolerated_grain));
    });
    return misfit;
}

// Puts the denoiser's own result in the squares that need it, and partly in those between them that nearly do.
void mend(Image& light, const Film& film, const Grid<float>& misfit, const Denoiser& denoiser) {
    const ivec2 squares(misfit.width, misfit.height);
    Crop bad{squares, ivec2(-1)};
    for (int y = 0; y < squares.y; ++y) {
        for (int x = 0; x < squares.x; ++x) {
            if (misfit.at(x, y) > 1) bad = {glm::min(bad.low, ivec2(x, y)), glm::max(bad.high, ivec2(x, y))};
        }
    }
    if (bad.high.x < 0) return;
    const Crop crop{glm::max(bad.low - 1, 0) * network_grid,
                    glm::min((bad.high + 2) * network_grid, ivec2(light.width, light.height))};
    const Image clean = denoiser.cleaned(film, crop);
    // At a corner of the grid, as much as the worst square there asks for.
    const auto share_at = [&](ivec2 corner) {
        float worst = 0;
        for (int y = std::max(corner.y - 1, bad.low.y); y <= std::min(corner.y, bad.high.y); ++y) {
            for (int x = std::max(corner.x - 1, bad.low.x); x <= std::min(corner.x, bad.high.x); ++x)
                worst = std::max(worst, misfit.at(x, y));
        }
        return glm::smoothstep(0.4f, 1.0f, worst);
    };
    Grid<float> shares(squares.x + 1, squares.y + 1);
    for_each_pixel(shares, [&](int x, int y) { shares.at(x, y) = share_at({x, y}); });
    for_each_pixel(clean, [&](int x, int y) {
        const ivec2 at = crop.low + ivec2(x, y), square = at / network_grid;
        const vec2 within = (vec2(at % network_grid) + 0.5f) / static_cast<float>(network_grid);
        const auto along = [&](int row) {
            return glm::mix(shares.at(square.x, row), shares.at(square.x + 1, row), within.x);
        };
        vec4& pixel = light.at(at.x, at.y);
        pixel = glm::mix(pixel, clean.at(x, y), glm::mix(along(square.y), along(square.y + 1), within.y));
    });
}

}  // namespace

void clean_between(Film& film, const KeyFilm& before, const KeyFilm& after, float between, const Denoiser& denoiser) {
    Prediction prediction = predict(film, before, after, between);
    const Image shift = smoothed(prediction.residual, film);
    const Grid<float> misfit = misfits(film, prediction, shift);
    Image& light = prediction.light;
    for_each_pixel(light, [&](int x, int y) { light.at(x, y) = glm::max(light.at(x, y) + shift.at(x, y), 0.0f); });
    mend(light, film, misfit, denoiser);
    for_each_pixel(light, [&](int x, int y) {
        vec4& pixel = film.color.at(x, y);
        if (film.normal.at(x, y).w > 0) pixel = vec4(vec3(light.at(x, y)), pixel.w);
    });
}

void adopt_light(Film& film, const Film& clean) {
    for_each_index(film.color.pixels.size(), row_grain * film.color.width, [&](size_t i) {
        if (clean.normal.pixels[i].w <= 0) return;
        // Only the coverage is followed. The albedo's noise differs from block to block, and would show as a pop.
        const vec4 light = clean.color.pixels[i] * (film.normal.pixels[i].w / clean.normal.pixels[i].w);
        film.color.pixels[i] = vec4(vec3(light), film.color.pixels[i].w);
    });
}

}  // namespace hoarfrost::inline post
