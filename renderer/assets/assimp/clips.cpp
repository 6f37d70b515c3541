#include <algorithm>
#include <span>

#include "assets/assimp/parts.h"
#include "assets/checks.h"
#include "core/log.h"

namespace hoarfrost::inline assets::assimp {
namespace {

void append(std::vector<float>& values, const aiVector3D& v) { values.insert(values.end(), {v.x, v.y, v.z}); }
void append(std::vector<float>& values, const aiQuaternion& q) { values.insert(values.end(), {q.x, q.y, q.z, q.w}); }

// Times stay in ticks until the clip is whole.
template <class Key>
void add_channel(Clip& clip, int node, Channel::Target target, std::span<Key> keys) {
    if (keys.empty()) return;
    Channel& channel = clip.channels.emplace_back(Channel{node, target});
    for (const Key& key : keys) {
        channel.times.push_back(static_cast<float>(key.mTime));
        append(channel.values, key.mValue);
    }
}

void add_morph_channel(Clip& clip, const aiMeshMorphAnim& source, const NodeNames& names, const Model& model) {
    const int node = names.find(source.mName.C_Str());
    if (node < 0 || model.nodes[node].morph_weights.empty() || source.mNumKeys == 0) return;
    Channel& channel = clip.channels.emplace_back(Channel{node, Channel::Target::weights});
    std::vector<float> weights = model.nodes[node].morph_weights;
    for (const aiMeshMorphKey& key : std::span(source.mKeys, source.mNumKeys)) {
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            item(weights, key.mValues[i], "morph target") = static_cast<float>(key.mWeights[i]);
        }
        channel.times.push_back(static_cast<float>(key.mTime));
        channel.values.append_range(weights);
    }
}

// Channels replace the parts of a transform one by one.
void split_transform(const aiMatrix4x4& transform, Node& node) {
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    transform.Decompose(scale, rotation, translation);
    node.translation = to_vector(translation);
    node.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
    node.scale = to_vector(scale);
    node.matrix = mat4(1);
}

// A take cut from a longer timeline starts at its first key.
void count_in_seconds(Clip& clip, double ticks_per_second) {
    constexpr double usual_ticks_per_second = 25;
    const auto rate = static_cast<float>(ticks_per_second > 0 ? ticks_per_second : usual_ticks_per_second);
    float start = infinity;
    for (const Channel& channel : clip.channels) {
        if (channel.times.size() > 1) start = std::min(start, channel.times.front());
    }
    for (Channel& channel : clip.channels) {
        for (float& time : channel.times) time = channel.times.size() > 1 ? (time - start) / rate : 0;
    }
}

}  // namespace

NodeNames::NodeNames(const Model& model, Path file) : file_(std::move(file)) {
    for (int i = 0; i < std::ssize(model.nodes); ++i) nodes_.emplace(model.nodes[i].name, i);
}

int NodeNames::find(const std::string& name) const {
    const auto [first, end] = nodes_.equal_range(name);
    if (first == end) return -1;
    if (std::next(first) != end) {
        warn(fmt::format("{}: several nodes are named '{}'; animation and bones use the first", file_.string(), name));
    }
    return first->second;
}

void read_clips(const aiScene& scene, const std::vector<const aiNode*>& sources, const NodeNames& names, Model& model) {
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        Clip clip{animation->mName.C_Str()};
        for (const aiNodeAnim* source : std::span(animation->mChannels, animation->mNumChannels)) {
            const int node = names.find(source->mNodeName.C_Str());
            if (node < 0) continue;
            split_transform(sources[node]->mTransformation, model.nodes[node]);
            add_channel(clip, node, Channel::Target::translation,
                        std::span(source->mPositionKeys, source->mNumPositionKeys));
            add_channel(clip, node, Channel::Target::rotation,
                        std::span(source->mRotationKeys, source->mNumRotationKeys));
            add_channel(clip, node, Channel::Target::scale, std::span(source->mScalingKeys, source->mNumScalingKeys));
        }
        for (const aiMeshMorphAnim* source :
             std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
            add_morph_channel(clip, *source, names, model);
        }
        count_in_seconds(clip, animation->mTicksPerSecond);
        if (!clip.channels.empty()) model.clips.push_back(std::move(clip));
    }
}

}  // namespace hoarfrost::inline assets::assimp
