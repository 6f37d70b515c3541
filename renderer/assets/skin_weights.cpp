#include "assets/skin_weights.h"

#include "assets/checks.h"

namespace hoarfrost::inline assets {

uint16_t add_joint(Skin& skin, int node, const mat4& inverse_bind) {
    if (skin.joints.size() == UINT16_MAX) refuse("a mesh has more than {} bones", UINT16_MAX);
    skin.joints.push_back(node);
    skin.inverse_bind.push_back(inverse_bind);
    return static_cast<uint16_t>(skin.joints.size() - 1);
}

// A new weight takes a free place, or a new set, or at last the place of a smaller one.
void add_weight(InfluenceSets& sets, size_t vertex, uint16_t joint, float weight) {
    constexpr size_t most_sets = 4;
    const auto weight_at = [&](size_t place) -> float& {
        return sets[place / 4][vertex].weights[static_cast<int>(place % 4)];
    };
    size_t lightest = 0;
    for (size_t place = 1; place < 4 * sets.size(); ++place) {
        if (weight_at(place) < weight_at(lightest)) lightest = place;
    }
    if (weight_at(lightest) > 0 && sets.size() < most_sets) {
        lightest = 4 * sets.size();
        sets.emplace_back(sets[0].size());
    }
    if (weight <= weight_at(lightest)) return;
    weight_at(lightest) = weight;
    sets[lightest / 4][vertex].joints[lightest % 4] = joint;
}

void hold_loose_vertices(InfluenceSets& sets, uint16_t joint) {
    for (Influence& influence : sets[0]) {
        if (influence.weights.x == 0) influence = {{joint}, {1, 0, 0, 0}};
    }
}

}  // namespace hoarfrost::inline assets
