#include "world/lights/probed_glow.h"

#include <algorithm>

#include "assets/geometry.h"
#include "core/random.h"

namespace hoarfrost::inline world {
namespace {

constexpr float wanted_cells = 12'000;
constexpr float noisy_glow = 2.5f;  // times the light level
// A line of light may pass between a cell's probes, so each gets this share of the brightest near it.
constexpr float neighbours_share = 0.15f;

// Spread over a cell, in its own coordinates.
constexpr std::array<vec2, 4> cell_points{{{1 / 3.0f, 1 / 3.0f}, {0.1f, 0.1f}, {0.8f, 0.1f}, {0.1f, 0.8f}}};

std::array<vec3, 2> edges_of(const KernelInstance& instance, uint32_t triangle) {
    const auto [a, b, c] = instance.now.corners(instance.triangles[triangle]);
    return {b - a, c - a};
}

}  // namespace

ProbedGlow::ProbedGlow(const FrameData& data, uint32_t instance, uint32_t triangles, float light_level,
                       float cell_budget)
    : data_(&data), instance_(instance), is_dense_(static_cast<float>(triangles) > 4 * wanted_cells) {
    const Surface& surface = data.surfaces[data.stacks[data.instances[instance].stack].surface];
    std::vector<int> all = surface.overlays;
    if (surface.shader >= 0) all.push_back(surface.shader);
    for (const int index : all) {
        if (data.layers[index].glow > 0 && data.layers[index].kernel->glow != nullptr)
            layers_.push_back(&data.layers[index]);
    }
    if (layers_.empty()) return;

    std::vector<double> areas(triangles);
    double area = 0;
    for (uint32_t triangle = 0; triangle < triangles; ++triangle) {
        const auto [u, v] = edges_of(data.instances[instance], triangle);
        areas[triangle] = area += 0.5 * glm::length(glm::cross(u, v));
    }
    const float cells = std::clamp(cell_budget / 8, 48.0f, wanted_cells);
    const auto survey_probes = static_cast<uint32_t>(cells / 3);
    std::vector<GlowProbe> probes;
    for (uint32_t i = 0; i < survey_probes && area > 0; ++i) {
        Random random(0, i);
        const vec2 square{random.unit(), random.unit()};
        const auto triangle = std::ranges::lower_bound(areas, area * (i + 0.5) / survey_probes) - areas.begin();
        probes.push_back(probe(triangle, fold_into_triangle(square), i));
    }
    is_light_ = std::ranges::any_of(luminances(probes), [&](float found) { return found > noisy_glow * light_level; });
    cell_size_ = static_cast<float>(std::sqrt(2 * area / cells));
}

// Since a glow may follow the view, it is looked at head on, aslant and nearly edge on, from each side that shows.
GlowProbe ProbedGlow::probe(uint32_t triangle, vec2 barycentric, uint32_t turn) const {
    constexpr std::array cosines{1.0f, 0.6f, 0.35f, 0.8f};
    const KernelInstance& instance = data_->instances[instance_];
    const Surface& surface = data_->surfaces[data_->stacks[instance.stack].surface];
    const auto [u, v] = edges_of(instance, triangle);
    const bool is_mirrored = instance.is_mirrored(instance.now);
    const bool from_behind =
        surface.culls_front || (surface.shader >= 0 && surface.material.double_sided && turn % 4 == 3);
    const vec3 along = unit_or(u, {1, 0, 0}), normal = unit_or(glm::cross(along, unit_or(v, {0, 1, 0})), {0, 0, 1});
    const float cosine = cosines.at(turn % 4);
    return {vec4(normal * (is_mirrored != from_behind ? cosine : -cosine) + along * std::sqrt(1 - cosine * cosine), 0),
            barycentric, instance_, triangle};
}

std::vector<float> ProbedGlow::luminances(const std::vector<GlowProbe>& probes) const {
    const Surface& surface = data_->surfaces[data_->stacks[data_->instances[instance_].stack].surface];
    std::vector<float> sums(probes.size()), own(probes.size());
    for (const LayerData* layer : layers_) {
        layer->kernel->glow(*layer, *data_, surface, probes.data(), probes.size(), own.data());
        std::ranges::transform(sums, own, sums.begin(), std::plus());
    }
    return sums;
}

void ProbedGlow::estimate(std::span<EmitterCell> cells) const {
    const uint32_t each = is_dense_ ? 1 : cell_points.size();
    std::vector<GlowProbe> probes;
    probes.reserve(each * cells.size());
    for (const EmitterCell& cell : cells) {
        for (uint32_t i = 0; i < each; ++i)
            probes.push_back(probe(cell.triangle, cell.barycentric + cell.span * cell_points.at(i), i));
    }
    const std::vector<float> found = luminances(probes);
    for (size_t i = 0; i < cells.size(); ++i) {
        const auto brightest = [&](size_t reach) {
            return *std::max_element(&found[each * (i - std::min(i, reach))],
                                     &found[each * std::min(i + reach + 1, cells.size()) - 1] + 1);
        };
        cells[i].radiance += std::max(brightest(0), neighbours_share * brightest(2));
    }
}

}  // namespace hoarfrost::inline world
