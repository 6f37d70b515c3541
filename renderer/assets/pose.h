#pragma once

#include <vector>

#include "assets/model.h"

namespace hoarfrost {

// One entry for each node.
struct Pose {
    std::vector<mat4> to_model;  // includes Model::to_metres
    std::vector<std::vector<float>> morph_weights;
};

// The model `seconds` into a clip, holding outside it. A null clip gives the rest pose.
Pose pose_at(const Model& model, const Clip* clip, double seconds);

// Animators hide a part by scaling it to nothing.
inline bool is_collapsed(const mat4& transform) { return mat3(transform) == mat3(0); }

// Whether the node's vertices need `deform`, because it has a skin or morph targets.
bool deforms(const Model& model, int node);

// Morphs and skins a primitive of the node into model space, in parallel. `out` keeps its storage between calls.
void deform(const Model& model, int node, const Primitive& primitive, const Pose& pose, Vertices& out);

// Whether `deform` mirrors the node's mesh in this pose, so that its triangles come out clockwise.
bool mirrors(const Model& model, int node, const Pose& pose);

}  // namespace hoarfrost
