#include "world/scene_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include "assets/named.h"
#include "assets/visibility.h"
#include "core/error.h"
#include "world/shading/surface_effect.h"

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
mat4 transform_of(vec3 position, vec3 degrees, vec3 scale) {
    const vec3 angles = glm::radians(degrees);
    mat4 matrix = glm::translate(mat4(1), position);
    matrix = glm::rotate(matrix, angles.y, {0, 1, 0});
    matrix = glm::rotate(matrix, angles.x, {1, 0, 0});
    matrix = glm::rotate(matrix, angles.z, {0, 0, 1});
    return glm::scale(matrix, scale);
}

// With no frame, those of the rest pose: what has keys is left as the file has it, but shown.
std::vector<NodeEdit> node_edits(const SceneObject& object, std::optional<double> frame) {
    std::vector<NodeEdit> edits(object.node_specs.size());
    for (size_t node = 0; node < edits.size(); ++node) {
        NodeSpec none;
        const Animated<vec3>*position = &none.position, *rotation = &none.rotation, *scale = &none.scale;
        for (const NodeSpec* spec : object.node_specs[node]) {
            if (spec->visible.given)
                edits[node].visible = frame ? spec->visible.at(*frame) : spec->visible.ever(std::identity());
            if (!frame && spec->moves()) continue;
            if (spec->position.given) position = &spec->position;
            if (spec->rotation.given) rotation = &spec->rotation;
            if (spec->scale.given) scale = &spec->scale;
        }
        edits[node].offset = position->at(frame.value_or(0));
        if (rotation->given || scale->given)
            edits[node].turn = transform_of(vec3(0), rotation->at(frame.value_or(0)), scale->at(frame.value_or(0)));
    }
    return edits;
}

// Adds what the object's materials and layers need of the models under them.
void add_needs(const ObjectSpec& spec, ModelOptions& options) {
    for_each_coat(
        spec,
        [&](const MaterialSpec& material) {
            options.all_tangents |= material.normal_texture || material.anisotropy.given;
        },
        [&](const Layer& layer) {
            const SurfaceEffect* effect = surface_effect_of(&layer);
            options.all_tangents |= effect != nullptr && effect->traits.reads_tangents;
            options.own_materials |= effect != nullptr && effect->traits.reads_model;
        });
}

std::string default_name(const ObjectSpec& spec) {
    if (spec.mesh) return spec.mesh->stem().string();
    return spec.shape ? choices(*spec.shape)[static_cast<size_t>(*spec.shape)] : "group";
}

std::vector<bool> moving_nodes(const SceneObject& object) {
    const Model& model = *object.model;
    std::vector<bool> moving(model.nodes.size(), object.blinks);
    for (const Clip* clip : object.clips) {
        for (const Channel& channel : clip->channels) moving[channel.node] = true;
    }
    for (size_t node = 0; node < object.node_specs.size(); ++node) {
        for (const NodeSpec* spec : object.node_specs[node])
            moving[node] = moving[node] || spec->moves() || spec->visible.moves();
    }
    for (size_t node = 0; node < moving.size(); ++node) {
        if (model.nodes[node].parent >= 0 && moving[model.nodes[node].parent]) moving[node] = true;
    }
    return moving;
}

// Finds its clips and the nodes that it names. `plain_rest` is the model's own rest pose, if one is known yet.
void set_up_pose(SceneObject& object, std::shared_ptr<const Pose>& plain_rest) {
    const ObjectSpec& spec = *object.spec;
    const Model& model = *object.model;
    if (spec.animation) {
        object.clips.push_back(object.clip = &find_clip(spec.where, model, spec.animation->clip));
        for (const ClipSpec& later : spec.animation->then)
            object.clips.push_back(&find_clip(spec.where, model, later.clip));
    }
    object.is_posed = object.blinks || spec.animation;
    object.node_specs.resize(spec.nodes.empty() ? 0 : model.nodes.size());
    for (const auto& [pattern, changes] : spec.nodes) {
        for (const int node : find_nodes(spec.where, model, pattern)) object.node_specs[node].push_back(&changes);
        object.is_posed |= changes.moves() || changes.visible.moves();
    }
    const std::vector<NodeEdit> edits = node_edits(object, {});
    const bool is_edited = std::ranges::any_of(spec.nodes, [](const auto& named) { return named.second.places(); });
    if (!plain_rest) plain_rest = std::make_shared<Pose>(pose_at(model, nullptr, 0));
    object.rest = is_edited ? std::make_shared<Pose>(pose_of(model, {}, edits)) : plain_rest;
    std::vector<std::optional<bool>> asked(edits.size());
    std::ranges::transform(edits, asked.begin(), &NodeEdit::visible);
    object.shown = shown_nodes(model, asked, object.clip);
}

}  // namespace

struct SceneGraph::Loading {
    AssetLibrary& assets;
    std::map<std::string, int> name_uses;
    std::map<const Model*, std::shared_ptr<const Pose>> rest_poses;
    std::map<std::tuple<const Primitive*, int, const Pose*>, std::shared_ptr<const Vertices>> skinned;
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
    if (!spec.visible.ever(std::identity())) return;
    SceneObject object{&spec, parent, spec.name};
    object.blinks = spec.visible.moves() || (parent >= 0 && objects_[parent].blinks);
    if (object.name.empty()) {
        object.name = default_name(spec);
        if (const int uses = ++loading.name_uses[object.name]; uses > 1) object.name += fmt::format(".{}", uses);
    }
    object.moves = spec.moves() || (parent >= 0 && objects_[parent].moves);
    if (parent >= 0 && !objects_[parent].model && !spec.shadow_catcher) object.material = objects_[parent].material;
    if (spec.material) object.material = &*spec.material;
    if (spec.shape) object.model = loading.assets.shape(*spec.shape);
    if (spec.mesh) {
        ModelOptions options{spec.units, spec.up_axis, false, object.material == nullptr};
        add_needs(spec, options);
        for (int group = parent; group >= 0; group = objects_[group].parent) add_needs(*objects_[group].spec, options);
        object.model = loading.assets.model(*spec.mesh, options);
        const std::vector<std::string> names = names_of(object.model->materials);
        for (const auto& [name, changes] : spec.materials) {
            object.overrides[names[find_by_name(spec.where, "material", name, names)]].push_back(&changes);
        }
    }
    if (object.model) set_up_pose(object, loading.rest_poses[object.model.get()]);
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
    const std::vector<bool> moving = moving_nodes(object);
    for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
        if (model.nodes[node].mesh < 0 || !object.shown[node]) continue;
        const int mesh_id = loading.mesh_count++;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            if (primitive.triangles.empty()) continue;
            const bool varies = !variant.empty() && !primitive.variant_materials.empty();
            Instance instance{object_index, node, mesh_id,
                              varies ? primitive.variant_materials[variant_index] : primitive.material, &primitive};
            if (deforms(model, node)) {
                auto& skinned = loading.skinned[{&primitive, node, object.rest.get()}];
                if (!skinned) {
                    auto vertices = std::make_shared<Vertices>();
                    deform(model, node, primitive, *object.rest, *vertices);
                    skinned = vertices;
                }
                instance.skinned_rest = skinned;
                instance.deforms = object.is_posed;
            } else {
                instance.node_moves = moving[node];
            }
            add_with_shells(std::move(instance), loading);
        }
    }
}

void SceneGraph::add_with_shells(Instance instance, Loading& loading) {
    const auto add = [&](const Coating& coating) {
        const SurfaceEffect* shader = coating.shader != nullptr ? surface_effect_of(coating.shader->get()) : nullptr;
        instance.shaper = shader != nullptr && shader->traits.reshapes ? shader : nullptr;
        instances_.push_back(instance);
    };
    const Coating whole = coating_of(instance);
    add(whole);
    for (const int shell : whole.shells) {
        instance.shell = shell;
        instance.mesh_id = loading.mesh_count++;
        add(coating_of(instance));
    }
}

bool SceneGraph::moves() const {
    return std::ranges::any_of(objects_, [](const SceneObject& object) { return object.moves || object.is_posed; }) ||
           std::ranges::any_of(instances_, &Instance::is_displaced);
}

std::vector<Playing> SceneGraph::playing(const SceneObject& object, double frame) const {
    std::vector<Playing> playing;
    double next_start = 1;
    for (size_t i = 0; i < object.clips.size(); ++i) {
        const ClipSpec& spec = i == 0 ? *object.spec->animation : object.spec->animation->then[i - 1];
        const double start = i > 0 && spec.start ? *spec.start : next_start, duration = object.clips[i]->duration;
        if (i > 0 && frame < start) break;
        // A keyed speed is integrated, so that slowing down never jumps back.
        const double run = spec.offset.at(frame) + integral(spec.speed, start, frame) / fps_;
        // One that is followed as soon as it has played through holds its end while the next fades in.
        const bool loops = spec.loop && (i + 1 == object.clips.size() || object.spec->animation->then[i].start);
        const double seconds = duration <= 0 ? 0
                               : loops       ? run - duration * std::floor(run / duration)
                                             : std::clamp(run, 0.0, duration);
        const float weight =
            i == 0 || spec.blend <= 0 ? 1 : glm::smoothstep(0.0f, spec.blend, static_cast<float>(frame - start));
        if (weight == 1) playing.clear();
        playing.push_back({object.clips[i], seconds, weight, spec.in_place});
        next_start =
            start + (duration - spec.offset.at(start)) * fps_ / std::max(std::abs(spec.speed.at(start)), 1e-9f);
    }
    return playing;
}

bool SceneGraph::is_visible(int object, double frame) const {
    return object < 0 || !objects_[object].blinks ||
           (objects_[object].spec->visible.at(frame) && is_visible(objects_[object].parent, frame));
}

ScenePose SceneGraph::at(double frame, bool full_grown) const {
    ScenePose scene_pose;
    scene_pose.to_world.reserve(objects_.size());
    scene_pose.sizes.reserve(objects_.size());
    scene_pose.poses.reserve(objects_.size());
    for (const SceneObject& object : objects_) {
        const ObjectSpec& spec = *object.spec;
        const mat4 local =
            transform_of(spec.position.at(frame), spec.rotation.at(frame), extent_at(spec.scale, frame, full_grown));
        scene_pose.to_world.push_back(object.parent < 0 ? local : scene_pose.to_world[object.parent] * local);
        vec3 size = object.spec->shape ? extent_at(object.spec->size, frame, full_grown) : vec3(1);
        // A plane has no height to scale, but its transform must stay invertible.
        if (object.spec->shape == Shape::plane) size.y = 1;
        scene_pose.sizes.push_back(size);
        if (!object.is_posed) {
            scene_pose.poses.push_back(object.rest);
            continue;
        }
        const auto pose =
            std::make_shared<Pose>(pose_of(*object.model, playing(object, frame), node_edits(object, frame)));
        if (!is_visible(static_cast<int>(scene_pose.poses.size()), frame))
            pose->hidden.assign(pose->hidden.size(), true);
        scene_pose.poses.push_back(pose);
    }
    return scene_pose;
}

mat4 SceneGraph::to_model(const Instance& instance, const ScenePose& scene_pose, bool at_rest) const {
    if (instance.skinned_rest) return mat4(1);
    const Pose& pose = at_rest ? *objects_[instance.object].rest : *scene_pose.poses[instance.object];
    if (!at_rest && pose.hidden[instance.node]) return {mat3(0)};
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
