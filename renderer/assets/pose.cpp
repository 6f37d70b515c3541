#include "assets/pose.h"

#include <algorithm>
#include <span>

#include <glm/gtc/quaternion.hpp>

#include "assets/checks.h"
#include "assets/geometry.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets {
namespace {

struct Placement {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
    float visibility = 1;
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
    if (channel.target == Channel::Target::visibility) return {&placement.visibility, 1};
    return std::span(weights).subspan(channel.first_weight, channel.width());
}

// All of a model's nodes, each in its parent's space.
struct LocalPose {
    std::vector<Placement> placements;
    std::vector<std::vector<float>> morph_weights;

    LocalPose(const Model& model, const Playing& playing) {
        for (const Node& node : model.nodes) {
            placements.push_back({node.translation, node.rotation, node.scale});
            morph_weights.push_back(node.morph_weights);
        }
        if (playing.clip == nullptr) return;
        for (const Channel& channel : playing.clip->channels) {
            sample(channel, playing.seconds, target_of(channel, placements[channel.node], morph_weights[channel.node]));
            if (playing.in_place && channel.target == Channel::Target::translation)
                hold_in_place(model, playing, channel);
        }
    }

    // Only what travels ends the clip elsewhere than it began, so a bob or a sway is kept.
    void hold_in_place(const Model& model, const Playing& playing, const Channel& channel) {
        vec3 first, last;
        sample(channel, 0, {&first.x, 3});
        sample(channel, playing.clip->duration, {&last.x, 3});
        if (first == last || playing.clip->duration <= 0) return;
        mat3 to_model(1);
        for (int node = model.nodes[channel.node].parent; node >= 0; node = model.nodes[node].parent) {
            const Node& above = model.nodes[node];
            to_model = glm::mat3_cast(unit_quaternion(above.rotation)) * mat3(above.matrix) * to_model;
        }
        const vec3 up = unit_or(vec3(0, 1, 0) * (mat3(model.to_metres) * to_model), vec3(0)), travel = last - first;
        placements[channel.node].translation -=
            (travel - up * glm::dot(travel, up)) * static_cast<float>(playing.seconds / playing.clip->duration);
    }

    void fade_to(const LocalPose& next, float weight) {
        for (size_t i = 0; i < placements.size(); ++i) {
            const Placement &from = placements[i], &to = next.placements[i];
            const glm::quat q = glm::slerp(unit_quaternion(from.rotation), unit_quaternion(to.rotation), weight);
            placements[i] = {glm::mix(from.translation, to.translation, weight),
                             {q.x, q.y, q.z, q.w},
                             glm::mix(from.scale, to.scale, weight),
                             (weight < 0.5f ? from : to).visibility};
            for (size_t morph = 0; morph < morph_weights[i].size(); ++morph)
                morph_weights[i][morph] = glm::mix(morph_weights[i][morph], next.morph_weights[i][morph], weight);
        }
    }
};

// What a node hands on to children that do not inherit its whole transform.
struct Inherited {
    mat4 unscaled;
    vec3 scale{1};  // its own, times the inherited one
    vec3 inherited_scale{1};
};

mat4 joint_matrix(const Skin& skin, size_t joint, const Pose& pose) {
    return pose.to_model[skin.joints[joint]] * skin.inverse_bind[joint];
}

struct ActiveMorph {
    const MorphTarget* target;
    float weight;
};

template <class Value, class Pick>
Value morphed(Value value, const std::vector<ActiveMorph>& morphs, const Pick& pick, size_t vertex) {
    for (const ActiveMorph& morph : morphs) {
        const std::vector<Value>& offsets = std::invoke(pick, *morph.target);
        if (!offsets.empty()) value += morph.weight * offsets[vertex];
    }
    return value;
}

// Leaves `out` empty unless some target moves the array.
template <class Array, class Pick>
void morph_array(const Primitive& primitive, const Array& rest, const std::vector<ActiveMorph>& morphs,
                 const Pick& pick, Array& out) {
    const auto moves = [&](const MorphTarget& target) { return !std::invoke(pick, target).empty(); };
    out.resize(std::ranges::any_of(primitive.morphs, moves) ? rest.size() : 0);
    for (size_t i = 0; i < out.size(); ++i) out[i] = morphed(rest[i], morphs, pick, i);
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

ChannelValues values_at(const std::vector<Channel>& channels, double seconds) {
    ChannelValues values;
    for (const Channel& channel : channels) sample(channel, seconds, values.emplace_back(channel.width()));
    return values;
}

Pose pose_of(const Model& model, std::span<const Playing> clips, std::span<const NodeEdit> edits) {
    LocalPose local_pose(model, clips.empty() ? Playing() : clips[0]);
    for (size_t i = 1; i < clips.size(); ++i) local_pose.fade_to({model, clips[i]}, clips[i].weight);
    const std::vector<Placement>& placements = local_pose.placements;
    Pose pose{.morph_weights = std::move(local_pose.morph_weights)};
    if (!clips.empty()) pose.clip = clips.back().clip, pose.seconds = clips.back().seconds;
    pose.to_model.resize(model.nodes.size());
    std::vector<Inherited> inherited(model.nodes.size());
    const Inherited from_root{model.to_metres};
    for (size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        const Inherited& parent = node.parent < 0 ? from_root : inherited[node.parent];
        const bool whole = node.inheritance == Node::Inheritance::whole;
        const mat4& above = whole && node.parent >= 0 ? pose.to_model[node.parent] : parent.unscaled;
        Inherited& own = inherited[i];
        if (!whole)
            own.inherited_scale =
                node.inheritance == Node::Inheritance::no_scale ? parent.inherited_scale : parent.scale;
        own.scale = placements[i].scale * own.inherited_scale;
        mat4 local = glm::mat4_cast(unit_quaternion(placements[i].rotation));
        local[3] = vec4(placements[i].translation * (whole ? vec3(1) : parent.scale), 1);
        own.unscaled = above * local;
        for (int axis = 0; axis < 3; ++axis) local[axis] *= own.scale[axis];
        pose.to_model[i] = above * local * node.matrix;
        const NodeEdit edit = edits.empty() ? NodeEdit() : edits[i];
        if (edit.offset != vec3(0) || edit.turn != mat3(1)) {
            for (mat4* placed : {&pose.to_model[i], &own.unscaled})
                (*placed = *placed * mat4(edit.turn))[3] += vec4(edit.offset, 0);
        }
        const bool blinks = placements[i].visibility == 0 || (node.parent >= 0 && pose.hidden[node.parent]);
        pose.hidden.push_back(!edit.visible.value_or(!blinks));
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

namespace {

// A node's skin and morphs in one pose.
struct Deformer {
    std::vector<mat4> joints;
    std::vector<ActiveMorph> morphs;

    Deformer(const Model& model, int node, const Primitive& primitive, const Pose& pose) {
        if (model.nodes[node].skin >= 0 && !primitive.influences.empty()) {
            const Skin& skin = model.skins[model.nodes[node].skin];
            for (size_t i = 0; i < skin.joints.size(); ++i) joints.push_back(joint_matrix(skin, i, pose));
        }
        const std::vector<float>& weights = pose.morph_weights[node];
        for (size_t i = 0; i < std::min(weights.size(), primitive.morphs.size()); ++i) {
            if (weights[i] != 0) morphs.push_back({&primitive.morphs[i], weights[i]});
        }
    }
};

}  // namespace

vec3 deformed_point(const Model& model, int node, const Primitive& primitive, const Pose& pose, uint32_t triangle,
                    vec3 weights) {
    const Deformer deformer(model, node, primitive, pose);
    vec3 point(0);
    for (int corner = 0; corner < 3; ++corner) {
        const uint32_t i = primitive.triangles[triangle][corner];
        const mat4 matrix = deformer.joints.empty() ? pose.to_model[node] : blended(primitive, deformer.joints, i);
        point += weights[corner] * transform_point(matrix, morphed(primitive.vertices.positions[i], deformer.morphs,
                                                                   &MorphTarget::positions, i));
    }
    return point;
}

void deform(const Model& model, int node, const Primitive& primitive, const Pose& pose, Vertices& out) {
    const Deformer deformer(model, node, primitive, pose);
    const std::vector<mat4>& joints = deformer.joints;
    const std::vector<ActiveMorph>& morphs = deformer.morphs;
    const Vertices& rest = primitive.vertices;
    out.positions.resize(rest.positions.size());
    out.normals.resize(rest.normals.size());
    out.tangents.resize(rest.tangents.size());
    for (int set = 0; set < 2; ++set) {
        const auto offsets = [set](const MorphTarget& target) -> const auto& { return target.uvs[set]; };
        morph_array(primitive, primitive.uvs[set], morphs, offsets, out.morphed_uvs[set]);
    }
    morph_array(primitive, primitive.colors, morphs, &MorphTarget::colors, out.morphed_colors);
    for (vec4& color : out.morphed_colors) color = glm::clamp(color, 0.0f, 1.0f);
    const bool hidden = pose.hidden[node];
    for_each_index(rest.positions.size(), element_grain, [&](size_t i) {
        const mat4 matrix = joints.empty() ? pose.to_model[node] : blended(primitive, joints, i);
        const vec3 position = transform_point(matrix, morphed(rest.positions[i], morphs, &MorphTarget::positions, i));
        out.positions[i] = in_range(position) && !hidden ? position : vec3(0);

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

}  // namespace hoarfrost::inline assets
