#include "world/lights/emitters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include <tbb/parallel_for.h>
#include <glm/packing.hpp>

#include "core/color.h"
#include "world/lights/inverse_cdf.h"
#include "world/lights/probed_glow.h"
#include "world/shading/layer_context.h"

namespace hoarfrost::inline world {
namespace {

constexpr uint32_t chunk_triangles = 2048;
// Triangles are divided only while that gives no more cells than this, in one instance and in all.
constexpr float instance_cell_budget = 100'000, scene_cell_budget = 800'000;
// Of copies of a mesh, the triangles that are sampled as lights. Each copy needs cells of its own.
constexpr size_t copied_triangle_budget = 500'000;
// What CellGrid can index, at two entries a cell.
constexpr size_t most_cells = size_t{1} << 23;

// A glowing border through all the frames of a block.
struct Border {
    const LayerData* layer;
    float radiance;
    float low = infinity, high = -infinity;  // of the layer's field within it
    float thickness = 0;
    float lowest_y = infinity, highest_y = -infinity;
    int middle_frame = 0;  // of those that it shows in
};

std::vector<Border> borders_of(const FrameData& data, const LayerStack& stack) {
    std::vector<Border> borders;
    for (const Cut& cut : stack.cuts) {
        const LayerData& layer = data.layers[cut.layer];
        Border border{&layer, layer.glow};
        std::vector<int> showing;
        for (int index = 0; index < data.frames; ++index) {
            const Front& front = layer.fronts[index];
            if (std::abs(front.offset) > 1e20f || front.thickness <= 0) continue;
            showing.push_back(index);
            border.low = std::min(border.low, front.offset);
            border.high = std::max(border.high, front.offset + front.thickness);
            border.thickness = std::max(border.thickness, front.thickness);
            border.lowest_y = std::min(border.lowest_y, front.glowing.x);
            border.highest_y = std::max(border.highest_y, front.glowing.y);
        }
        if (border.radiance <= 0 || showing.empty()) continue;
        border.middle_frame = showing[showing.size() / 2];
        borders.push_back(border);
    }
    return borders;
}

// The luminance of a texture near a point, from the level whose texels are about `width` across in UV units.
float blurred_luminance(const TextureSlot& slot, vec2 uv, float width) {
    const Texture& texture = *slot.texture;
    const int level = std::min(std::ilogb(std::max(2 * width * static_cast<float>(texture.width), 1.0f)),
                               static_cast<int>(texture.level_offsets.size()) - 1);
    const size_t index = slot.texel_index(uv, level);
    const vec3 encoded(glm::unpackUnorm4x8(texture.texels[index]));
    return luminance(encoded * encoded) * (texture.gains.empty() ? 1 : texture.gains[index]);
}

// The cells of a run of one instance's triangles.
class Chunk {
public:
    uint32_t instance_index, begin, end;
    const ProbedGlow* probed;
    std::vector<EmitterCell> cells;

    void find(const FrameData& data, size_t instance_triangles, float cell_budget) {
        const KernelInstance& instance = data.instances[instance_index];
        const LayerStack& stack = data.stacks[instance.stack];
        const Material& material = data.surfaces[stack.surface].material;
        const std::vector<Border> borders = borders_of(data, stack);
        const float own_radiance = material.unlit ? 0 : luminance(material.emission);
        const int most_divisions =
            std::clamp(static_cast<int>(std::sqrt(cell_budget / static_cast<float>(instance_triangles))), 1, 64);
        const std::vector<bool> near =
            own_radiance > 0 || probed->is_light() ? std::vector(end - begin, true) : near_borders(instance, borders);
        for (uint32_t triangle = begin; triangle < end; ++triangle) {
            if (!near[triangle - begin]) continue;
            divide(instance, triangle, borders, own_radiance > 0, bool(material.emission_texture), most_divisions);
        }
        if (own_radiance > 0) add_own_emission(instance, material, own_radiance);
        if (probed->is_light()) probed->estimate(cells);
        for (const Border& border : borders) add_border(instance, border);
        std::erase_if(cells, [](const EmitterCell& cell) { return !(cell.radiance > 0); });
        cells.shrink_to_fit();
    }

private:
    static std::array<vec2, 4> test_points(const EmitterCell& cell) {
        return {cell.barycentric, cell.barycentric + vec2(cell.span, 0), cell.barycentric + vec2(0, cell.span),
                cell.barycentric + cell.span / 3};
    }

    // For a border that may be at any height, its field at the middle of each triangle rules most of them out.
    std::vector<bool> near_borders(const KernelInstance& instance, const std::vector<Border>& borders) const {
        constexpr float steepest = 3;
        std::vector<bool> near(end - begin);
        for (const Border& border : borders) {
            const LayerData& layer = *border.layer;
            if (border.highest_y < infinity) return std::vector(end - begin, true);
            std::vector<FieldPoint> points;
            for (uint32_t triangle = begin; triangle < end; ++triangle) {
                points.push_back(field_point(instance, triangle, vec2(1 / 3.0f), layer.space, layer.uv_set));
            }
            const std::vector<vec2> field = field_at(*layer.kernel, layer.values.get(), border.middle_frame, points);
            for (size_t i = 0; i < points.size(); ++i) {
                float radius = 0;
                for (const vec3 at : instance.now.corners(instance.triangles[begin + i]))
                    radius = std::max(radius, glm::distance(at, vec3(points[i].world)));
                const float gap = std::max(border.low - field[i].x, field[i].x - border.high);
                if (gap * layer.field_unit < steepest * radius) near[i] = true;
            }
        }
        return near;
    }

    void divide(const KernelInstance& instance, uint32_t triangle, const std::vector<Border>& borders, bool glows,
                bool textured, int most_divisions) {
        const std::array<vec3, 3> corners = instance.now.corners(instance.triangles[triangle]);
        const vec3 origin = corners[0], edge_u = corners[1] - origin, edge_v = corners[2] - origin;
        const auto in_reach = [&](const Border& border, float y, float rise_u, float rise_v) {
            return y + std::max({0.0f, rise_u, rise_v}) >= border.lowest_y &&
                   y + std::min({0.0f, rise_u, rise_v}) <= border.highest_y;
        };
        float wanted = glows ? (textured ? 16.0f : 1.0f) : 0.0f;
        if (probed->is_light()) {
            wanted = std::max(
                {wanted, 1.0f, 0.5f + std::sqrt(glm::length(glm::cross(edge_u, edge_v))) / probed->cell_size()});
            glows = true;
        }
        for (const Border& border : borders) {
            if (!in_reach(border, origin.y, edge_u.y, edge_v.y)) continue;
            wanted = std::max(
                {wanted, 1.0f,
                 std::max(glm::length(edge_u), glm::length(edge_v)) / (border.thickness * border.layer->field_unit)});
        }
        const int divisions = static_cast<int>(std::min(wanted, static_cast<float>(most_divisions)));
        for (int row = 0; row < divisions; ++row) {
            const float step = 1 / static_cast<float>(divisions);
            for (int index = 0; index < 2 * (divisions - row) - 1; ++index) {
                const int down = index % 2;
                const vec2 at = vec2(index / 2 + down, row + down) * step;
                const float span = down == 1 ? -step : step;
                const EmitterCell cell{origin + edge_u * at.x + edge_v * at.y,
                                       0,
                                       edge_u * span,
                                       0,
                                       edge_v * span,
                                       span,
                                       instance_index,
                                       triangle,
                                       at};
                if (glows || std::ranges::any_of(borders, [&](const Border& border) {
                        return in_reach(border, cell.corner.y, cell.edge_u.y, cell.edge_v.y);
                    })) {
                    cells.push_back(cell);
                }
            }
        }
    }

    void add_own_emission(const KernelInstance& instance, const Material& material, float radiance) {
        const TextureSlot& slot = material.emission_texture;
        for (EmitterCell& cell : cells) {
            cell.radiance = radiance;
            if (!slot || slot.projection != Projection::uv) continue;
            std::array<vec2, 4> uvs;
            std::ranges::transform(test_points(cell), uvs.begin(), [&](vec2 at) {
                return vec2(field_point(instance, cell.triangle, at, Space::model, slot.uv_set).uv);
            });
            float sum = 0;
            for (const vec2 uv : uvs) sum += blurred_luminance(slot, uv, glm::distance(uvs[0], uvs[3]));
            cell.radiance *= sum / 4;
        }
    }

    void add_border(const KernelInstance& instance, const Border& border) {
        std::vector<FieldPoint> points;
        points.reserve(3 * cells.size());
        for (const EmitterCell& cell : cells) {
            const auto corners = test_points(cell);
            for (const vec2 at : std::span(corners).first(3)) {
                points.push_back(field_point(instance, cell.triangle, at, border.layer->space, border.layer->uv_set));
            }
        }
        const std::vector<vec2> offsets =
            field_at(*border.layer->kernel, border.layer->values.get(), border.middle_frame, points);
        for (size_t i = 0; i < cells.size(); ++i) {
            auto [low, high] = std::minmax({offsets[3 * i].x, offsets[3 * i + 1].x, offsets[3 * i + 2].x});
            // The noise goes on varying between the corners.
            const float margin = 0.1f * (high - low) + 0.05f * border.thickness;
            const float overlap = std::min(high + margin, border.high) - std::max(low - margin, border.low);
            if (overlap > 0)
                cells[i].radiance += border.radiance * std::max(overlap / (high - low + 2 * margin), 0.25f);
        }
    }
};

float area_of(const EmitterCell& cell) { return 0.5f * glm::length(glm::cross(cell.edge_u, cell.edge_v)); }

// Where the kernel will look for the cell's density.
float& grid_entry(CellGrid& grid, const EmitterCell& cell) {
    CellGrid::Triangle& triangle = grid.triangles[cell.triangle];
    const int divisions = static_cast<int>(std::lround(1 / std::abs(cell.span)));
    if (triangle.divisions == 0) {
        triangle = {static_cast<uint32_t>(grid.density.size()), static_cast<uint32_t>(divisions)};
        grid.density.resize(grid.density.size() + static_cast<size_t>(2 * divisions * divisions));
    }
    const int down = cell.span < 0 ? 1 : 0;
    const ivec2 at = ivec2(glm::round(cell.barycentric * static_cast<float>(divisions))) - down;
    return grid.density[triangle.first + 2 * (at.y * divisions + at.x) + down];
}

// The glowing instances. Where copies pass their budget the smallest are left out, for BSDF rays to find.
std::vector<uint32_t> sampled_instances(const SceneGraph& graph, const FrameData& data) {
    std::vector<std::pair<float, uint32_t>> by_size;
    for (uint32_t index = 0; index < graph.instances().size(); ++index) {
        const LayerStack& stack = data.stacks[data.instances[index].stack];
        const Surface& surface = data.surfaces[stack.surface];
        if (max_component(surface.material.emission) <= 0 && !surface.has_lit_overlay &&
            borders_of(data, stack).empty())
            continue;
        const Rows& rows = data.instances[index].now.to_world;
        by_size.emplace_back(-glm::length(vec3(rows.x)) - glm::length(vec3(rows.y)) - glm::length(vec3(rows.z)), index);
    }
    std::ranges::sort(by_size);
    std::set<const Primitive*> seen;
    size_t copied = 0;
    std::vector<uint32_t> instances;
    for (const auto& [size, index] : by_size) {
        const Primitive* primitive = graph.instances()[index].primitive;
        if (seen.insert(primitive).second || (copied += primitive->triangles.size()) <= copied_triangle_budget) {
            instances.push_back(index);
        }
    }
    std::ranges::sort(instances);
    return instances;
}

}  // namespace

float find_emitters(const SceneGraph& graph, FrameData& data, float light_level, std::vector<CellGrid>& grids) {
    const auto triangles_of = [&](size_t instance) {
        return static_cast<uint32_t>(graph.instances()[instance].primitive->triangles.size());
    };
    for (KernelInstance& instance : data.instances) instance.cells = nullptr;
    const std::vector<uint32_t> instances = sampled_instances(graph, data);
    const float cell_budget =
        std::min(instance_cell_budget, scene_cell_budget / static_cast<float>(instances.size() + 1));
    std::vector<ProbedGlow> probed(instances.size());
    tbb::parallel_for(size_t{0}, instances.size(), [&](size_t i) {
        probed[i] = {data, instances[i], triangles_of(instances[i]), light_level, cell_budget};
    });
    std::vector<Chunk> chunks;
    for (size_t i = 0; i < instances.size(); ++i) {
        for (uint32_t begin = 0, count = triangles_of(instances[i]); begin < count; begin += chunk_triangles) {
            chunks.push_back({instances[i], begin, std::min(begin + chunk_triangles, count), &probed[i]});
        }
    }
    tbb::parallel_for(size_t{0}, chunks.size(),
                      [&](size_t i) { chunks[i].find(data, triangles_of(chunks[i].instance_index), cell_budget); });

    Emitters& emitters = data.emitters;
    emitters = {};
    std::vector<float> powers;
    for (const Chunk& chunk : chunks) {
        for (const EmitterCell& cell : chunk.cells) {
            const float power = area_of(cell) * cell.radiance;
            if (!(power > 0 && power < infinity) || powers.size() >= most_cells) continue;
            emitters.cells.push_back(cell);
            powers.push_back(power);
        }
    }
    if (powers.empty()) return 0;

    // A power of two, so that a random number's 24 bits pick each entry equally often.
    emitters.table.resize(std::clamp<size_t>(std::bit_ceil(3 * powers.size()), 4096, size_t{1} << 24));
    const std::vector<float> chances = fill_inverse_cdf<uint32_t>(powers, emitters.table);
    grids.assign(data.instances.size(), {});
    for (size_t i = 0; i < powers.size(); ++i) {
        EmitterCell& cell = emitters.cells[i];
        CellGrid& grid = grids[cell.instance];
        if (data.instances[cell.instance].cells == nullptr) {
            grid.triangles.assign(triangles_of(cell.instance), {});
            data.instances[cell.instance].cells = &grid;
        }
        cell.density = chances[i] / area_of(cell);
        grid_entry(grid, cell) = cell.density;
    }
    return static_cast<float>(std::accumulate(powers.begin(), powers.end(), 0.0));
}

}  // namespace hoarfrost::inline world
