#pragma once

#include "assets/model.h"

// For formats that list each bone's vertices, and not each vertex's bones.
namespace hoarfrost::inline assets {

using InfluenceSets = std::vector<std::vector<Influence>>;

uint16_t add_joint(Skin& skin, int node, const mat4& inverse_bind);

// `sets` starts as one set of empty influences. A vertex keeps its heaviest 16.
void add_weight(InfluenceSets& sets, size_t vertex, uint16_t joint, float weight);

// Gives the vertices that no bone holds to this joint.
void hold_loose_vertices(InfluenceSets& sets, uint16_t joint);

}  // namespace hoarfrost::inline assets
