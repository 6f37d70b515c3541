#include "world/lights/environment_map.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/color.h"
#include "world/lights/inverse_cdf.h"

namespace hoarfrost::inline world {
namespace {

// Cells are about as fine as the image, and at their finest a third as wide as the sun.
constexpr unsigned fewest_columns = 512, most_columns = 2048;
constexpr int coarse_columns = 128;

// BSDF rays already find the even part of a sky, so only what exceeds this share of the mean is sampled (Karlík et
// al. 2019), and nothing at all if that is less than `least_sampled` of the light.
constexpr float compensation = 1;
constexpr float least_sampled = 0.25f;

// The mean over a cell of `texels` values under linear interpolation, so that a sun's blur is sampled with the sun.
template <class Texel>
vec4 cell_mean(int cell, int cells, int texels, Texel texel) {
    const float width = static_cast<float>(texels) / static_cast<float>(cells);
    const float begin = static_cast<float>(cell) * width - 0.5f;
    const auto tent_integral = [](float x) {
        x = std::clamp(x, -1.0f, 1.0f);
        return x - 0.5f * x * std::abs(x);
    };
    vec4 sum(0);
    for (int i = static_cast<int>(std::floor(begin)); static_cast<float>(i) < begin + width + 1; ++i) {
        const float from = begin - static_cast<float>(i);
        sum += texel(i) * (tent_integral(from + width) - tent_integral(from));
    }
    return sum / width;
}

Image resampled(const Image& image, int columns) {
    Image narrow(columns, image.height), cells(columns, columns / 2);
    tbb::parallel_for(0, image.height, [&](int y) {
        for (int x = 0; x < columns; ++x) {
            narrow.at(x, y) =
                cell_mean(x, columns, image.width, [&](int i) { return image.at((i + image.width) % image.width, y); });
        }
    });
    tbb::parallel_for(0, cells.height, [&](int y) {
        for (int x = 0; x < columns; ++x) {
            cells.at(x, y) = cell_mean(y, cells.height, image.height,
                                       [&](int i) { return narrow.at(x, std::clamp(i, 0, image.height - 1)); });
            cells.at(x, y).w = 0;
        }
    });
    return cells;
}

float share_of_sphere(const Image& cells, int row) {
    return std::sin(pi * (static_cast<float>(row) + 0.5f) / static_cast<float>(cells.height)) * pi /
           static_cast<float>(2 * cells.pixels.size());
}

// The light of each cell of a row that exceeds `level`.
std::vector<float> excess_in_row(const Image& cells, int row, float level) {
    std::vector<float> excess(cells.width);
    const float share = share_of_sphere(cells, row);
    for (int x = 0; x < cells.width; ++x) excess[x] = std::max(luminance(cells.at(x, row)) - level, 0.0f) * share;
    return excess;
}

float total(const std::vector<float>& values) { return std::accumulate(values.begin(), values.end(), 0.0f); }

std::vector<float> excess_of_rows(const Image& cells, float level) {
    std::vector<float> rows(cells.height);
    tbb::parallel_for(0, cells.height, [&](int y) { rows[y] = total(excess_in_row(cells, y, level)); });
    return rows;
}

void fill_tables(EnvironmentMap& map, const std::vector<float>& row_weights) {
    Image& cells = map.cells;
    const size_t entries = size_t{EnvironmentMap::entries_per_column} * cells.width;
    map.row_table.resize(EnvironmentMap::row_entries);
    map.column_table.resize(entries * cells.height);
    const std::vector<float> row_chances = fill_inverse_cdf<uint16_t>(row_weights, map.row_table);
    tbb::parallel_for(0, cells.height, [&](int y) {
        const std::vector<float> chances =
            fill_inverse_cdf<uint16_t>(excess_in_row(cells, y, compensation * map.mean),
                                       std::span(map.column_table).subspan(y * entries, entries));
        for (int x = 0; x < cells.width; ++x)
            cells.at(x, y).w = chances[x] * row_chances[y] * static_cast<float>(cells.pixels.size());
    });
}

// Whether most samples go to a source so small that one of them tells as much as several.
bool has_sun(const Image& cells) {
    // Of samples, over that of even ones. It is that of a disc about 6 degrees wide.
    constexpr float sun_density = 1500;
    double share = 0;
    for (const vec4& cell : cells.pixels) share += cell.w > sun_density ? cell.w : 0;
    return share > 0.5 * static_cast<double>(cells.pixels.size());
}

Image coarsened(const Image& cells) {
    const int step = cells.width / coarse_columns;
    Image coarse(coarse_columns, coarse_columns / 2);
    tbb::parallel_for(0, coarse.height, [&](int row) {
        for (int y = row * step; y < (row + 1) * step; ++y) {
            const float weight = share_of_sphere(cells, y) / share_of_sphere(coarse, row);
            for (int x = 0; x < cells.width; ++x) coarse.at(x / step, row) += cells.at(x, y) * weight;
        }
    });
    return coarse;
}

}  // namespace

EnvironmentMap make_environment_map(const Image& image) {
    EnvironmentMap map{&image};
    map.cells = resampled(
        image, static_cast<int>(std::clamp(std::bit_floor<unsigned>(image.width), fewest_columns, most_columns)));
    map.mean = total(excess_of_rows(map.cells, 0));
    const std::vector<float> row_weights = excess_of_rows(map.cells, compensation * map.mean);
    if (total(row_weights) > least_sampled * map.mean) fill_tables(map, row_weights);
    map.has_sun = has_sun(map.cells);
    map.coarse = coarsened(map.cells);
    return map;
}

}  // namespace hoarfrost::inline world
