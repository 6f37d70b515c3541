#include "world/scene_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include "assets/named.h"
#include "assets/visibility.h"
#include "core/error.h"
#include "scene/layer.h"

namespace hoarfrost::inline world {
namespace {

vec3 extent_at(const Animated<vec3>& track, double frame, bool full_grown) {
    if (!full_grown || !track.moves()) return track.at(frame);
    // By volume, and then by length, for what is flat throughout.
    return std::ranges::max(track.keys, {},
                            [](const auto& key) {
                                return std::pair(std::abs(key.value.x * key.value.y * key.value.z),
                                                 glm::length(key.value));
                            })
        .value;
}

// Godot's order: Z first, then X, then Y.
mat4 local_transform(const ObjectSpec& spec, double frame, bool full_grown) {
    const vec3 angles = glm::radians(spec.rotation.at(frame));
    mat4 matrix = glm::translate(mat4(1), spec.position.at(frame));
    matrix = glm::rotate(matrix, angles.y, {0, 1, 0});
    matrix = glm::rotate(matrix, angles.x, {1, 0, 0});
    matrix = glm::rotate(matrix, angles.z, {0, 0, 1});
    return glm::scale(matrix, extent_at(spec.scale, frame, full_grown));
}

bool needs_tangents(const MaterialSpec& material);

bool needs_tangents(const std::vector<LayerSpec>& layers) {
    return std::ranges::any_of(layers, [](const LayerSpec& layer) {
        const MaterialSpec* material = layer->material();
        return material != nullptr && needs_tangents(*material);
    });
}

bool needs_tangents(const MaterialSpec& material) {
    return material.normal_texture || material.anisotropy.given || needs_tangents(material.layers);
}

bool needs_tangents(const ObjectSpec& spec) {
    return needs_tangents(spec.layers) || (spec.material && needs_tangents(*spec.material)) ||
           std::ranges::any_of(spec.materials, [&](const auto& named) { return needs_tangents(named.second); });
}

std::string default_name(const ObjectSpec& spec) {
    constexpr const char* shapes[] = {"plane", "box", "sphere", "cylinder", "torus"};
    if (spec.mesh) return spec.mesh->stem().string();
    return spec.shape ? shapes[static_cast<int>(*spec.shape)] : "group";
}

std::vector<bool> moving_nodes(const Model& model, const Clip* clip) {
    std::vector<bool> moving(model.nodes.size());
    if (clip == nullptr) return moving;
    for (const Channel& channel : clip->channels) moving[channel.node] = true;
    for (size_t node = 0; node < moving.size(); ++node) {
        if (model.nodes[node].parent >= 0 && moving[model.nodes[node].parent]) moving[node] = true;
    }
    return moving;
}

}  // namespace

struct SceneGraph::Loading {
    AssetLibrary& assets;
    std::map<std::string, int> name_uses;
    std::map<const Model*, std::shared_ptr<const Pose>> rest_poses;
    std::map<std::pair<const Primitive*, int>, std::shared_ptr<const Vertices>> skinned;
    int mesh_count = 0;
};

SceneGraph::SceneGraph(const Scene& scene, AssetLibrary& assets) : fps_(scene.fps) {
    Loading loading{assets};
    std::set<std::string> seen;
    std::string mistakes;
    for (const ObjectSpec& spec : scene.objects) {
        try {
            add(spec, -1, loading);
        } catch (const InputError& error) {
            if (seen.insert(error.what()).second)
                mistakes += (mistakes.empty() ? "" : "\n") + std::string(error.what());
        }
    }
    if (!mistakes.empty()) throw InputError(mistakes);
}

void SceneGraph::add(const ObjectSpec& spec, int parent, Loading& loading) {
    SceneObject object{&spec, parent, spec.name};
    if (object.name.empty()) {
        object.name = default_name(spec);
        if (const int uses = ++loading.name_uses[object.name]; uses > 1) object.name += fmt::format(".{}", uses);
    }
    object.moves = spec.moves() || (parent >= 0 && objects_[parent].moves);
    if (parent >= 0 && !objects_[parent].model && !spec.shadow_catcher) object.material = objects_[parent].material;
    if (spec.material) object.material = &*spec.material;
    if (spec.shape) object.model = loading.assets.shape(*spec.shape);
    if (spec.mesh) {
        bool tangents = needs_tangents(spec);
        for (int group = parent; group >= 0; group = objects_[group].parent) {
            tangents = tangents || needs_tangents(*objects_[group].spec);
        }
        object.model =
            loading.assets.model(*spec.mesh, {spec.units, spec.up_axis, tangents, object.material == nullptr});
    }
    if (object.model) {
        if (spec.animation) object.clip = &find_clip(spec.where, *object.model, spec.animation->clip);
        auto& rest = loading.rest_poses[object.model.get()];
        if (!rest) rest = std::make_shared<Pose>(pose_at(*object.model, nullptr, 0));
        object.rest = rest;
        object.asked = asked_visibility(spec, *object.model);
        object.shown = shown_nodes(*object.model, object.asked, object.clip);
    }
    const int index = static_cast<int>(objects_.size());
    objects_.push_back(std::move(object));
    if (objects_[index].model) add_instances(index, loading);
    for (const ObjectSpec& child : spec.children) add(child, index, loading);
}

void SceneGraph::add_instances(int object_index, Loading& loading) {
    const SceneObject& object = objects_[object_index];
    const Model& model = *object.model;
    const std::string& variant = object.spec->variant;
    const size_t variant_index =
        variant.empty() ? 0 : find_by_name(object.spec->where, "variant", variant, model.variants);
    const std::vector<bool> moving = moving_nodes(model, object.clip);
    for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
        if (model.nodes[node].mesh < 0 || !object.shown[node]) continue;
        const int mesh_id = loading.mesh_count++;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            if (primitive.triangles.empty()) continue;
            const bool varies = !variant.empty() && !primitive.variant_materials.empty();
            Instance instance{object_index, node, mesh_id,
                              varies ? primitive.variant_materials[variant_index] : primitive.material, &primitive};
            if (deforms(model, node)) {
                auto& skinned = loading.skinned[{&primitive, node}];
                if (!skinned) {
                    auto vertices = std::make_shared<Vertices>();
                    deform(model, node, primitive, *object.rest, *vertices);
                    skinned = vertices;
                }
                instance.skinned_rest = skinned;
                instance.deforms = object.clip != nullptr;
            } else {
                instance.node_moves = moving[node];
            }
            instances_.push_back(std::move(instance));
        }
    }
}

bool SceneGraph::moves() const {
    return std::ranges::any_of(objects_,
                               [](const SceneObject& object) { return object.moves || object.clip != nullptr; });
}

double SceneGraph::clip_seconds(const SceneObject& object, double frame) const {
    const ClipSpec& playing = *object.spec->animation;
    // A keyed speed is integrated, so that slowing down never jumps back.
    const double seconds = playing.offset.at(frame) + integral(playing.speed, 1, frame) / fps_;
    const double duration = object.clip->duration;
    if (duration <= 0) return 0;
    return playing.loop ? seconds - duration * std::floor(seconds / duration) : std::clamp(seconds, 0.0, duration);
}

ScenePose SceneGraph::at(double frame, bool full_grown) const {
    ScenePose scene_pose;
    scene_pose.to_world.reserve(objects_.size());
    scene_pose.sizes.reserve(objects_.size());
    scene_pose.poses.reserve(objects_.size());
    for (const SceneObject& object : objects_) {
        const mat4 local = local_transform(*object.spec, frame, full_grown);
        scene_pose.to_world.push_back(object.parent < 0 ? local : scene_pose.to_world[object.parent] * local);
        vec3 size = object.spec->shape ? extent_at(object.spec->size, frame, full_grown) : vec3(1);
        // A plane has no height to scale, but its transform must stay invertible.
        if (object.spec->shape == Shape::plane) size.y = 1;
        scene_pose.sizes.push_back(size);
        scene_pose.poses.push_back(object.clip == nullptr
                                       ? object.rest
                                       : std::make_shared<Pose>(pose_at(*object.model, object.clip,
                                                                        clip_seconds(object, frame), object.asked)));
    }
    return scene_pose;
}

mat4 SceneGraph::to_model(const Instance& instance, const ScenePose& scene_pose, bool at_rest) const {
    if (instance.skinned_rest) return mat4(1);
    const Pose& pose = at_rest ? *objects_[instance.object].rest : *scene_pose.poses[instance.object];
    if (pose.hidden[instance.node]) return {mat3(0)};
    return glm::scale(mat4(1), scene_pose.sizes[instance.object]) * pose.to_model[instance.node];
}

mat4 SceneGraph::to_world(const Instance& instance, const ScenePose& scene_pose) const {
    return scene_pose.to_world[instance.object] * to_model(instance, scene_pose);
}

const Vertices& SceneGraph::vertices(const Instance& instance, const ScenePose& scene_pose, Vertices& storage) const {
    if (!instance.deforms) return instance.rest();
    deform(*objects_[instance.object].model, instance.node, *instance.primitive, *scene_pose.poses[instance.object],
           storage);
    return storage;
}

}  // namespace hoarfrost::inline world
