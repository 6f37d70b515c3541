#include "assets/conventions.h"

#include "assets/limits.h"
#include "assets/pose.h"
#include "assets/visibility.h"

namespace hoarfrost::inline assets {

std::vector<PlacedMesh> placed_meshes(Model& model) {
    const Pose rest = pose_at(model, nullptr, 0);
    const std::vector<bool> shown = shown_nodes(model);
    std::vector<int> places(model.meshes.size(), -1);
    std::vector<PlacedMesh> placed;
    size_t triangles = 0;
    for (size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        if (node.mesh < 0 || !shown[i]) continue;
        if (places[node.mesh] >= 0) {
            placed[places[node.mesh]].copies.push_back(rest.to_model[i]);
            continue;
        }
        places[node.mesh] = static_cast<int>(placed.size());
        const Skin* skin = node.skin >= 0 ? &model.skins[node.skin] : nullptr;
        placed.push_back({&model.meshes[node.mesh],
                          skin != nullptr ? rest.to_model[skin->joints[0]] * skin->inverse_bind[0] : rest.to_model[i]});
        for (const Primitive& primitive : placed.back().mesh->primitives) triangles += primitive.triangles.size();
    }
    if (triangles > max_game_triangles) placed.clear();
    return placed;
}

}  // namespace hoarfrost::inline assets
