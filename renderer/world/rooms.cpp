#include "world/rooms.h"

#include <map>

namespace hoarfrost {

Bounds rooms_seen_from_outside(const Cast& cast, const FrameData& data) {
    std::map<uint32_t, Bounds> by_body;
    for (size_t index = 0; data.has_shells && index < data.parts.size(); ++index) {
        const Part& part = data.parts[index];
        if (data.shaders[part.shader].tier != inside_out_tier) continue;
        Bounds& bounds = by_body[part.body];
        const size_t vertices = cast.pieces()[index].rest().positions.size();
        for (size_t i = 0; i < vertices; ++i) bounds.extend(part.now.to_world.point(part.now.positions[i]));
    }
    Bounds all;
    for (const auto& [body, bounds] : by_body) {
        if (data.camera.position == glm::clamp(data.camera.position, bounds.low, bounds.high)) return {};
        // Rays start on the walls themselves.
        const float margin = 1e-4f * max_component(bounds.size());
        all.extend(Bounds{bounds.low - margin, bounds.high + margin});
    }
    return all;
}

}  // namespace hoarfrost
