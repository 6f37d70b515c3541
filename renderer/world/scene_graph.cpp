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

namespace hoarfrost {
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

bool needs_tangents(const std::vector<LayerSpec>& layers) {
    return std::ranges::any_of(layers, [](const LayerSpec& layer) {
        const auto* dissolve = std::get_if<DissolveSpec>(&layer);
        return dissolve != nullptr && dissolve->blend_texture &&
               (dissolve->blend_texture->normal_texture || dissolve->blend_texture->anisotropy.given);
    });
}

bool needs_tangents(const ObjectSpec& spec) {
    const auto in_material = [](const MaterialSpec& material) {
        return material.normal_texture || material.anisotropy.given || needs_tangents(material.layers);
    };
    return needs_tangents(spec.layers) || (spec.material && in_material(*spec.material)) ||
           std::ranges::any_of(spec.materials, [&](const auto& named) { return in_material(named.second); });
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

struct Cast::Loading {
    AssetLibrary& assets;
    std::map<std::string, int> name_uses;
    std::map<const Model*, std::shared_ptr<const Pose>> rest_poses;
    std::map<std::pair<const Primitive*, int>, std::shared_ptr<const Vertices>> skinned;
    int bodies = 0;
};

Cast::Cast(const Scene& scene, AssetLibrary& assets) : fps_(scene.fps) {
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

void Cast::add(const ObjectSpec& spec, int parent, Loading& loading) {
    Actor actor{&spec, parent, spec.name};
    if (actor.name.empty()) {
        actor.name = default_name(spec);
        if (const int uses = ++loading.name_uses[actor.name]; uses > 1) actor.name += fmt::format(".{}", uses);
    }
    actor.moves = spec.moves() || (parent >= 0 && actors_[parent].moves);
    if (parent >= 0 && !actors_[parent].model && !spec.shadow_catcher) actor.material = actors_[parent].material;
    if (spec.material) actor.material = &*spec.material;
    if (spec.shape) actor.model = loading.assets.shape(*spec.shape);
    if (spec.mesh) {
        bool tangents = needs_tangents(spec);
        for (int group = parent; group >= 0; group = actors_[group].parent) {
            tangents = tangents || needs_tangents(*actors_[group].spec);
        }
        actor.model = loading.assets.model(*spec.mesh, {spec.units, spec.up_axis, tangents, actor.material == nullptr});
    }
    if (actor.model) {
        if (spec.animation) actor.clip = &find_clip(spec.where, *actor.model, spec.animation->clip);
        auto& rest = loading.rest_poses[actor.model.get()];
        if (!rest) rest = std::make_shared<Pose>(pose_at(*actor.model, nullptr, 0));
        actor.rest = rest;
        actor.asked = asked_visibility(spec, *actor.model);
        actor.shown = shown_nodes(*actor.model, actor.asked, actor.clip);
    }
    const int index = static_cast<int>(actors_.size());
    actors_.push_back(std::move(actor));
    if (actors_[index].model) add_pieces(index, loading);
    for (const ObjectSpec& child : spec.children) add(child, index, loading);
}

void Cast::add_pieces(int actor_index, Loading& loading) {
    const Actor& actor = actors_[actor_index];
    const Model& model = *actor.model;
    const std::string& variant = actor.spec->variant;
    const size_t variant_index =
        variant.empty() ? 0 : find_by_name(actor.spec->where, "variant", variant, model.variants);
    const std::vector<bool> moving = moving_nodes(model, actor.clip);
    for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
        if (model.nodes[node].mesh < 0 || !actor.shown[node]) continue;
        const int body = loading.bodies++;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            if (primitive.triangles.empty()) continue;
            const bool varies = !variant.empty() && !primitive.variant_materials.empty();
            Piece piece{actor_index, node, body,
                        varies ? primitive.variant_materials[variant_index] : primitive.material, &primitive};
            if (deforms(model, node)) {
                auto& skinned = loading.skinned[{&primitive, node}];
                if (!skinned) {
                    auto vertices = std::make_shared<Vertices>();
                    deform(model, node, primitive, *actor.rest, *vertices);
                    skinned = vertices;
                }
                piece.skinned_rest = skinned;
                piece.deforms = actor.clip != nullptr;
            } else {
                piece.node_moves = moving[node];
            }
            pieces_.push_back(std::move(piece));
        }
    }
}

bool Cast::moves() const {
    return std::ranges::any_of(actors_, [](const Actor& actor) { return actor.moves || actor.clip != nullptr; });
}

double Cast::clip_seconds(const Actor& actor, double frame) const {
    const ClipSpec& playing = *actor.spec->animation;
    // A keyed speed is integrated, so that slowing down never jumps back.
    const double seconds = playing.offset.at(frame) + integral(playing.speed, 1, frame) / fps_;
    const double duration = actor.clip->duration;
    if (duration <= 0) return 0;
    return playing.loop ? seconds - duration * std::floor(seconds / duration) : std::clamp(seconds, 0.0, duration);
}

Moment Cast::at(double frame, bool full_grown) const {
    Moment moment;
    moment.to_world.reserve(actors_.size());
    moment.sizes.reserve(actors_.size());
    moment.poses.reserve(actors_.size());
    for (const Actor& actor : actors_) {
        const mat4 local = local_transform(*actor.spec, frame, full_grown);
        moment.to_world.push_back(actor.parent < 0 ? local : moment.to_world[actor.parent] * local);
        vec3 size = actor.spec->shape ? extent_at(actor.spec->size, frame, full_grown) : vec3(1);
        // A plane has no height to scale, but its transform must stay invertible.
        if (actor.spec->shape == Shape::plane) size.y = 1;
        moment.sizes.push_back(size);
        moment.poses.push_back(
            actor.clip == nullptr
                ? actor.rest
                : std::make_shared<Pose>(pose_at(*actor.model, actor.clip, clip_seconds(actor, frame), actor.asked)));
    }
    return moment;
}

mat4 Cast::to_model(const Piece& piece, const Moment& moment, bool at_rest) const {
    if (piece.skinned_rest) return mat4(1);
    const Pose& pose = at_rest ? *actors_[piece.actor].rest : *moment.poses[piece.actor];
    if (pose.hidden[piece.node]) return {mat3(0)};
    return glm::scale(mat4(1), moment.sizes[piece.actor]) * pose.to_model[piece.node];
}

mat4 Cast::to_world(const Piece& piece, const Moment& moment) const {
    return moment.to_world[piece.actor] * to_model(piece, moment);
}

const Vertices& Cast::vertices(const Piece& piece, const Moment& moment, Vertices& storage) const {
    if (!piece.deforms) return piece.rest();
    deform(*actors_[piece.actor].model, piece.node, *piece.primitive, *moment.poses[piece.actor], storage);
    return storage;
}

}  // namespace hoarfrost
