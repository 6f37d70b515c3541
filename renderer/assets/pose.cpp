#include "assets/pose.h"

#include <algorithm>
#include <span>

#include <glm/gtc/quaternion.hpp>

#include "assets/checks.h"
#include "assets/geometry.h"
#include "assets/parallel.h"

namespace hoarfrost {
namespace {

struct Placement {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
};

glm::quat unit_quaternion(vec4 xyzw) { return glm::normalize(glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)); }

void sample(const Channel& channel, double seconds, std::span<float> out) {
    const std::vector<float>& times = channel.times;
    const auto after =
        static_cast<size_t>(std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin());
    const size_t from = after == 0 ? 0 : after - 1;
    const size_t to = std::min(after, times.size() - 1);
    const float span = times[to] - times[from];
    const bool held = span == 0 || channel.interpolation == Channel::Interpolation::step;
    const float t = held ? 0 : std::clamp(static_cast<float>((seconds - times[from]) / span), 0.0f, 1.0f);
    const auto row = [&](size_t index) { return &channel.values[index * out.size()]; };

    if (channel.interpolation == Channel::Interpolation::cubic) {
        // A key is three rows: the slope coming in, the value and the slope going out.
        const float blend = t * t * (3 - 2 * t);
        for (size_t i = 0; i < out.size(); ++i) {
            out[i] = glm::mix(row(3 * from + 1)[i], row(3 * to + 1)[i], blend) +
                     span * t * (1 - t) * ((1 - t) * row(3 * from + 2)[i] - t * row(3 * to)[i]);
        }
    } else if (channel.target == Channel::Target::rotation) {
        const auto key = [](const float* q) { return unit_quaternion({q[0], q[1], q[2], q[3]}); };
        const glm::quat q = glm::slerp(key(row(from)), key(row(to)), t);
        std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, out.begin());
    } else {
        for (size_t i = 0; i < out.size(); ++i) out[i] = glm::mix(row(from)[i], row(to)[i], t);
    }
}

std::span<float> target_of(const Channel& channel, Placement& placement, std::vector<float>& weights) {
    if (channel.target == Channel::Target::translation) return {&placement.translation.x, 3};
    if (channel.target == Channel::Target::rotation) return {&placement.rotation.x, 4};
    if (channel.target == Channel::Target::scale) return {&placement.scale.x, 3};
    return weights;
}

mat4 joint_matrix(const Skin& skin, size_t joint, const Pose& pose) {
    return pose.to_model[skin.joints[joint]] * skin.inverse_bind[joint];
}

struct ActiveMorph {
    const MorphTarget* target;
    float weight;
};

vec3 morphed(vec3 value, const std::vector<ActiveMorph>& morphs, std::vector<vec3> MorphTarget::*array, size_t vertex) {
    for (const ActiveMorph& morph : morphs) {
        const std::vector<vec3>& offsets = morph.target->*array;
        if (!offsets.empty()) value += morph.weight * offsets[vertex];
    }
    return value;
}

mat4 blended(const Primitive& primitive, const std::vector<mat4>& joints, size_t vertex) {
    mat4 sum(0);
    for (const auto& set : primitive.influences) {
        const Influence& influence = set[vertex];
        for (int i = 0; i < 4; ++i) {
            if (influence.weights[i] > 0) sum += joints[influence.joints[i]] * influence.weights[i];
        }
    }
    return sum;
}

}  // namespace

Pose pose_at(const Model& model, const Clip* clip, double seconds) {
    Pose pose;
    std::vector<Placement> placements;
    for (const Node& node : model.nodes) {
        placements.push_back({node.translation, node.rotation, node.scale});
        pose.morph_weights.push_back(node.morph_weights);
    }
    if (clip != nullptr) {
        for (const Channel& channel : clip->channels) {
            sample(channel, seconds, target_of(channel, placements[channel.node], pose.morph_weights[channel.node]));
        }
    }
    pose.to_model.resize(model.nodes.size());
    for (size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        mat4 local = glm::mat4_cast(unit_quaternion(placements[i].rotation));
        for (int axis = 0; axis < 3; ++axis) local[axis] *= placements[i].scale[axis];
        local[3] = vec4(placements[i].translation, 1);
        pose.to_model[i] = (node.parent < 0 ? model.to_metres : pose.to_model[node.parent]) * local * node.matrix;
        if (!in_range(pose.to_model[i])) {
            refuse("{}{}the transform of node '{}' must be finite and below {}", model.source,
                   model.source.empty() ? "" : ": ", node.name, max_coordinate);
        }
    }
    return pose;
}

bool deforms(const Model& model, int node) {
    const Node& own = model.nodes[node];
    return own.mesh >= 0 && (own.skin >= 0 || !own.morph_weights.empty());
}

bool mirrors(const Model& model, int node, const Pose& pose) {
    const int skin = model.nodes[node].skin;
    return glm::determinant(mat3(skin < 0 ? pose.to_model[node] : joint_matrix(model.skins[skin], 0, pose))) < 0;
}

void deform(const Model& model, int node, const Primitive& primitive, const Pose& pose, Vertices& out) {
    std::vector<mat4> joints;
    if (model.nodes[node].skin >= 0 && !primitive.influences.empty()) {
        const Skin& skin = model.skins[model.nodes[node].skin];
        for (size_t i = 0; i < skin.joints.size(); ++i) joints.push_back(joint_matrix(skin, i, pose));
    }
    std::vector<ActiveMorph> morphs;
    const std::vector<float>& weights = pose.morph_weights[node];
    for (size_t i = 0; i < std::min(weights.size(), primitive.morphs.size()); ++i) {
        if (weights[i] != 0) morphs.push_back({&primitive.morphs[i], weights[i]});
    }

    const Vertices& rest = primitive.vertices;
    out.positions.resize(rest.positions.size());
    out.normals.resize(rest.normals.size());
    out.tangents.resize(rest.tangents.size());
    for_each_index(rest.positions.size(), vertex_grain, [&](size_t i) {
        const mat4 matrix = joints.empty() ? pose.to_model[node] : blended(primitive, joints, i);
        const vec3 position = transform_point(matrix, morphed(rest.positions[i], morphs, &MorphTarget::positions, i));
        out.positions[i] = in_range(position) ? position : vec3(0);

        // The cofactors are the inverse transpose times the determinant, and exist even when that is zero.
        const mat3 linear(matrix);
        const mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
        const float side = glm::dot(linear[0], cofactors[0]) < 0 ? -1 : 1;
        if (!rest.normals.empty()) {
            const vec3 normal = morphed(rest.normals[i], morphs, &MorphTarget::normals, i);
            out.normals[i] = unit_or(cofactors * normal * side, rest.normals[i]);
        }
        if (!rest.tangents.empty()) {
            const vec3 tangent = morphed(vec3(rest.tangents[i]), morphs, &MorphTarget::tangents, i);
            out.tangents[i] = vec4(unit_or(linear * tangent, vec3(rest.tangents[i])), rest.tangents[i].w * side);
        }
    });
}

}  // namespace hoarfrost
