#include "world/shading/remains.h"

#include <algorithm>
#include <span>

#include <tbb/parallel_for.h>

#include "core/parallel.h"
#include "world/shading/layer_context.h"

namespace hoarfrost::inline world {

namespace {

void apply_cut(const FrameData& data, const KernelInstance& instance, const Cut& cut, size_t first,
               std::span<Remains> remains) {
    const LayerData& layer = data.layers[cut.layer];
    const Placement& rest = instance.pattern[static_cast<int>(layer.space)];
    std::vector<FieldPoint> centers(remains.size());
    std::vector<float> radii(remains.size());
    for (size_t i = 0; i < remains.size(); ++i) {
        const auto [a, b, c] = rest.corners(instance.triangles[first + i]);
        const vec3 center = (a + b + c) / 3.0f;
        centers[i] = {.pattern = vec4(center, 0)};
        radii[i] = std::max({glm::distance(a, center), glm::distance(b, center), glm::distance(c, center)});
    }
    const std::vector<vec2> field = field_at(*layer.kernel, layer.values.get(), 0, centers);
    const auto [earliest, latest] = std::ranges::minmax(std::span(layer.fronts).first(data.frames), {}, &Front::offset);
    for (size_t i = 0; i < remains.size(); ++i) {
        const float margin = layer.steepness * radii[i] + layer.step;
        if (field[i].x + margin < earliest.offset && cut.regions[0].surface == Cut::hole) {
            remains[i] = Remains::none;
        } else if (remains[i] == Remains::all && !(field[i].x - margin > latest.offset)) {
            remains[i] = Remains::some;
        }
    }
}

}  // namespace

void find_remains(const SceneGraph& graph, FrameData& data, std::vector<std::vector<Remains>>& storage) {
    // Copies of a mesh each need their own, so past this many triangles they go without.
    constexpr size_t budget = 20'000'000;
    storage.resize(graph.instances().size());
    size_t used = 0;
    for (size_t index = 0; index < storage.size(); ++index) {
        const LayerStack& stack = data.stacks[data.instances[index].stack];
        const auto is_bounded = [&](const Cut& cut) { return data.layers[cut.layer].steepness < infinity; };
        const size_t triangles = graph.instances()[index].primitive->triangles.size();
        const bool is_known = stack.kind != opaque_kind && !stack.cuts.empty() &&
                              std::ranges::all_of(stack.cuts, is_bounded) && (used += triangles) <= budget;
        storage[index].assign(is_known ? triangles : 0, Remains::all);
        data.instances[index].remains = is_known ? storage[index].data() : nullptr;
    }
    data.knows_remains = used > 0;
    for_each_index(data.knows_remains ? storage.size() : 0, 1, [&](size_t index) {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, storage[index].size(), element_grain), [&](const auto& range) {
            for (const Cut& cut : data.stacks[data.instances[index].stack].cuts) {
                if (!cut.opens) continue;
                apply_cut(data, data.instances[index], cut, range.begin(),
                          std::span(storage[index]).subspan(range.begin(), range.size()));
            }
        });
    });
}

}  // namespace hoarfrost::inline world
