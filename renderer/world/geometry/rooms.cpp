#include "world/geometry/rooms.h"

#include <algorithm>
#include <map>

namespace hoarfrost::inline world {

std::vector<Bounds> rooms_seen_from_outside(const SceneGraph& graph, const FrameData& data) {
    std::map<std::pair<bool, uint32_t>, Bounds> shells;
    for (size_t index = 0; data.has_tiers && index < data.instances.size(); ++index) {
        const KernelInstance& instance = data.instances[index];
        if (data.stacks[instance.stack].tier != inside_out_tier) continue;
        const bool is_wall = graph.instances()[index].primitive->shell == Shell::wall;
        Bounds& bounds = shells[{is_wall, is_wall ? instance.object : instance.mesh_id}];
        const size_t vertices = graph.instances()[index].rest().positions.size();
        for (size_t i = 0; i < vertices; ++i) bounds.extend(instance.now.to_world.point(instance.now.positions[i]));
    }
    // Every ray is tested against each, so past this many the nearest share a box.
    constexpr size_t most_rooms = 32;
    std::vector<Bounds> rooms;
    for (const auto& [owner, bounds] : shells) {
        if (data.camera.position == glm::clamp(data.camera.position, bounds.low, bounds.high)) return {};
        // Rays start on the walls themselves.
        const float margin = 1e-4f * max_component(bounds.size());
        const Bounds room{bounds.low - margin, bounds.high + margin};
        if (rooms.size() < most_rooms) {
            rooms.push_back(room);
        } else {
            std::ranges::min_element(rooms, {}, [&](const Bounds& other) {
                return glm::distance(other.center(), room.center());
            })->extend(room);
        }
    }
    return rooms;
}

}  // namespace hoarfrost::inline world
