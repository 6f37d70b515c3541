#include "world/shading/cut_zone.h"

#include <algorithm>

namespace hoarfrost::inline world {
namespace {

// With room for rounding errors.
Bounds world_bounds(const KernelInstance& instance, const Bounds& local) {
    Bounds bounds;
    for (int corner = 0; corner < 8; ++corner) {
        bounds.extend(instance.now.to_world.point(
            glm::mix(local.low, local.high, glm::bvec3(corner & 1, corner & 2, corner & 4))));
    }
    const float margin = 1e-3f * max_component(bounds.size()) + 1e-5f * max_component(glm::abs(bounds.center()));
    return {bounds.low - margin, bounds.high + margin};
}

vec2 overlap(vec2 first, vec2 second) { return {std::max(first.x, second.x), std::min(first.y, second.y)}; }

Bounds between_heights(Bounds bounds, vec2 heights) {
    bounds.low.y = std::max(bounds.low.y, heights.x);
    bounds.high.y = std::min(bounds.high.y, heights.y);
    return bounds.low.y < bounds.high.y ? bounds : Bounds();
}

}  // namespace

CutZone find_cut_zone(const FrameData& data, const std::vector<Bounds>& bounds) {
    CutZone zone;
    zone.heights.fill({infinity, -infinity});
    vec2 solid(-infinity, infinity);
    bool first = true;
    for (size_t index = 0; index < data.instances.size(); ++index) {
        const KernelInstance& instance = data.instances[index];
        const LayerStack& stack = data.stacks[instance.stack];
        if (stack.kind != cut_kind) continue;
        zone.only_object = first || zone.only_object == instance.object ? instance.object : ~0U;
        first = false;
        const Bounds whole = world_bounds(instance, bounds[index]);
        for (int frame = 0; frame < data.frames; ++frame) {
            vec2 present(-infinity, infinity);
            for (const Cut& cut : stack.cuts) {
                if (!cut.opens) continue;
                const Front& front = data.layers[cut.layer].fronts[frame];
                solid = overlap(solid, front.solid);
                present = overlap(present, front.present);
            }
            const Bounds left = between_heights(whole, present);
            zone.present.extend(left);
            zone.heights[frame] = {std::min(zone.heights[frame].x, left.low.y),
                                   std::max(zone.heights[frame].y, left.high.y)};
        }
    }
    zone.solid = between_heights(zone.present, solid);
    zone.uncertain = between_heights(zone.present, {-infinity, solid.x});
    zone.uncertain.extend(between_heights(zone.present, {solid.y, infinity}));
    return zone;
}

}  // namespace hoarfrost::inline world
