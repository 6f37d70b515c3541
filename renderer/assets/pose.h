#pragma once

#include <span>
#include <vector>

#include "assets/model.h"

namespace hoarfrost::inline assets {

// One entry for each node.
struct Pose {
    std::vector<mat4> to_model;  // includes Model::to_metres
    std::vector<std::vector<float>> morph_weights;
    std::vector<bool> hidden;  // for now, by a clip or by keys
    const Clip* clip = nullptr;
    double seconds = 0;
};

ChannelValues values_at(const std::vector<Channel>& channels, double seconds);

// The material, light or camera with this index, as a clip has it at a time.
template <class Thing>
Thing changed(Thing thing, int index, const Clip* clip, std::map<int, Change<Thing>> Clip::* changes, double seconds) {
    if (clip == nullptr) return thing;
    const auto change = (clip->*changes).find(index);
    if (change != (clip->*changes).end()) change->second.apply(thing, values_at(change->second.channels, seconds));
    return thing;
}

// A clip at a moment, holding outside it.
struct Playing {
    const Clip* clip = nullptr;
    double seconds = 0;
    float weight = 1;  // over those before it
    bool in_place = false;
};

// What a scene does to a node, on top of any clip.
struct NodeEdit {
    std::optional<bool> visible;
    vec3 offset{0};  // in the model's space
    mat3 turn{1};    // in its own
};

// With no clip it is the rest pose. `edits` is empty, or has one for each node.
Pose pose_of(const Model& model, std::span<const Playing> clips, std::span<const NodeEdit> edits);

inline Pose pose_at(const Model& model, const Clip* clip, double seconds) {
    const Playing playing{clip, seconds};
    return pose_of(model, {&playing, clip != nullptr ? 1U : 0U}, {});
}

// Animators hide a part by scaling it to nothing.
inline bool is_collapsed(const mat4& transform) { return mat3(transform) == mat3(0); }

// Whether the node's vertices need `deform`, because it has a skin or morph targets.
bool deforms(const Model& model, int node);

// Morphs and skins a primitive of the node into model space, in parallel. `out` keeps its storage between calls.
// A hidden node shrinks to a point.
void deform(const Model& model, int node, const Primitive& primitive, const Pose& pose, Vertices& out);

// Where it puts one point of a triangle, given by the weights of the corners.
vec3 deformed_point(const Model& model, int node, const Primitive& primitive, const Pose& pose, uint32_t triangle,
                    vec3 weights);

// Whether `deform` mirrors the node's mesh in this pose, so that its triangles come out clockwise.
bool mirrors(const Model& model, int node, const Pose& pose);

}  // namespace hoarfrost::inline assets
