#include "world/environment_map.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/color.h"
#include "world/equal_entries.h"

namespace hoarfrost {
namespace {

constexpr int columns = EnvironmentMap::columns;
constexpr int rows = EnvironmentMap::rows;

// BSDF rays already find the even part of a sky, so only what exceeds this share of the mean is sampled (Karlík et
// al. 2019), and nothing at all if that is less than `least_sampled` of the light.
constexpr float compensation = 0.8f;
constexpr float least_sampled = 0.25f;

// The mean over a cell of `texels` values under linear interpolation, so that a sun's blur is sampled with the sun.
template <class Texel>
float cell_mean(int cell, int cells, int texels, Texel texel) {
    const float width = static_cast<float>(texels) / static_cast<float>(cells);
    const float begin = static_cast<float>(cell) * width - 0.5f;
    const auto tent_integral = [](float x) {
        x = std::clamp(x, -1.0f, 1.0f);
        return x - 0.5f * x * std::abs(x);
    };
    float sum = 0;
    for (int i = static_cast<int>(std::floor(begin)); static_cast<float>(i) < begin + width + 1; ++i) {
        const float from = begin - static_cast<float>(i);
        sum += texel(i) * (tent_integral(from + width) - tent_integral(from));
    }
    return sum / width;
}

Grid<float> cell_luminances(const Image& image) {
    Grid<float> narrow(columns, image.height), cells(columns, rows);
    tbb::parallel_for(0, image.height, [&](int y) {
        for (int x = 0; x < columns; ++x) {
            narrow.at(x, y) = cell_mean(x, columns, image.width,
                                        [&](int i) { return luminance(image.at((i + image.width) % image.width, y)); });
        }
    });
    tbb::parallel_for(0, rows, [&](int y) {
        for (int x = 0; x < columns; ++x) {
            cells.at(x, y) = cell_mean(y, rows, image.height,
                                       [&](int i) { return narrow.at(x, std::clamp(i, 0, image.height - 1)); });
        }
    });
    return cells;
}

float share_of_sphere(int row) {
    return std::sin(pi * (static_cast<float>(row) + 0.5f) / rows) * pi / (2 * rows * columns);
}

}  // namespace

EnvironmentMap make_environment_map(const Image& image) {
    EnvironmentMap map{&image};
    Grid<float> weights = cell_luminances(image);
    for (int y = 0; y < rows; ++y) {
        map.mean += std::accumulate(&weights.at(0, y), &weights.at(0, y) + columns, 0.0f) * share_of_sphere(y);
    }
    std::vector<float> row_weights(rows);
    for (int y = 0; y < rows; ++y) {
        const float share = share_of_sphere(y);
        for (int x = 0; x < columns; ++x) {
            weights.at(x, y) = std::max(weights.at(x, y) - compensation * map.mean, 0.0f) * share;
            row_weights[y] += weights.at(x, y);
        }
    }
    if (std::accumulate(row_weights.begin(), row_weights.end(), 0.0f) <= least_sampled * map.mean) return map;

    map.row_table.resize(EnvironmentMap::row_entries);
    map.column_table.resize(size_t{rows} * EnvironmentMap::column_entries);
    map.density.resize(size_t{rows} * columns);
    const std::vector<float> row_chances = fill_equal_entries<uint16_t>(row_weights, map.row_table);
    tbb::parallel_for(size_t{0}, size_t{rows}, [&](size_t y) {
        const std::vector<float> chances = fill_equal_entries<uint16_t>(
            std::span(weights.pixels).subspan(y * columns, columns),
            std::span(map.column_table).subspan(y * EnvironmentMap::column_entries, EnvironmentMap::column_entries));
        for (size_t x = 0; x < columns; ++x)
            map.density[y * columns + x] = chances[x] * row_chances[y] * (rows * columns);
    });
    return map;
}

}  // namespace hoarfrost
