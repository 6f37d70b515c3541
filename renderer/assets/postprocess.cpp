#include "assets/postprocess.h"

#include <algorithm>

#include "assets/checks.h"
#include "assets/conventions.h"
#include "assets/geometry.h"
#include "assets/pose.h"
#include "assets/visibility.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets {
namespace {

void name_materials(Model& model) {
    for (size_t i = 0; i < model.materials.size(); ++i) {
        if (model.materials[i].name.empty()) model.materials[i].name = fmt::format("material_{}", i);
    }
    const int neutral = static_cast<int>(model.materials.size());
    bool needed = false;
    const auto resolve = [&](int& material) {
        if (material != -1) return;
        material = neutral;
        needed = true;
    };
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            resolve(primitive.material);
            std::ranges::for_each(primitive.variant_materials, resolve);
        }
    }
    if (needed) model.materials.push_back(neutral_material());
}

// The UV set that the primitive's tangents must follow, if it needs any.
std::optional<int> tangent_uv_set(const Model& model, const Primitive& primitive) {
    std::vector<int> materials{primitive.material};
    materials.append_range(primitive.variant_materials);
    for (const int index : materials) {
        const Material& material = model.materials[index];
        if (material.normal_texture) return material.normal_texture.uv_set;
        if (material.clearcoat_normal_texture) return material.clearcoat_normal_texture.uv_set;
        const auto changes = [&](const Clip& clip) { return clip.materials.contains(index); };
        if (material.anisotropy > 0 || std::ranges::any_of(model.clips, changes))
            return material.anisotropy_texture.uv_set;
    }
    return std::nullopt;
}

void settle_tangents(const Model& model, Primitive& primitive, bool all_tangents) {
    const std::optional<int> uv_set = tangent_uv_set(model, primitive);
    auto& tangents = primitive.vertices.tangents;
    if ((!uv_set && !all_tangents) || primitive.uvs[uv_set.value_or(0)].empty()) {
        tangents = VertexArray<vec4>();
        for (MorphTarget& morph : primitive.morphs) morph.tangents = std::vector<vec3>();
    } else if (tangents.empty() || !std::ranges::all_of(tangents, [](vec4 t) { return has_direction(vec3(t)); })) {
        generate_tangents(primitive, uv_set.value_or(0));
    }
}

struct MeshExtent {
    vec3 reach{0};
    int highest_joint = -1;
};

MeshExtent measure(const Mesh& mesh) {
    MeshExtent extent;
    for (const Primitive& primitive : mesh.primitives) {
        for (const vec3 position : primitive.vertices.positions) extent.reach = glm::max(extent.reach, abs(position));
        for (const auto& set : primitive.influences) {
            for (const Influence& influence : set) {
                extent.highest_joint = std::max<int>(extent.highest_joint, std::ranges::max(influence.joints));
            }
        }
    }
    return extent;
}

void check_nodes(Model& model) {
    std::vector<MeshExtent> extents(model.meshes.size());
    for_each_index(extents.size(), 1, [&](size_t i) { extents[i] = measure(model.meshes[i]); });
    const Pose rest = pose_at(model, nullptr, 0);
    bool any_triangles = false;
    for (size_t i = 0; i < model.nodes.size(); ++i) {
        Node& node = model.nodes[i];
        if (node.mesh >= 0 && model.meshes[node.mesh].primitives.empty()) node.mesh = -1;
        if (node.mesh < 0 || extents[node.mesh].highest_joint < 0) node.skin = -1;
        if (node.mesh < 0) continue;
        any_triangles = true;
        const MeshExtent& extent = extents[node.mesh];
        if (node.skin >= 0) item(model.skins[node.skin].joints, extent.highest_joint, "joint");
        vec3 reach = glm::abs(vec3(rest.to_model[i][3]));
        for (int axis = 0; axis < 3; ++axis) reach += glm::abs(vec3(rest.to_model[i][axis])) * extent.reach[axis];
        if (max_component(reach) >= max_coordinate) {
            refuse("node '{}' reaches {} m from the origin; the limit is {}", node.name, max_component(reach),
                   max_coordinate);
        }
    }
    if (!any_triangles) refuse("the model has no triangles (points and lines are not rendered)");
}

void check_channels(const std::vector<Channel>& channels, Clip& clip) {
    for (const Channel& channel : channels) {
        if (!std::ranges::all_of(channel.times, in_range<float>) ||
            !std::ranges::all_of(channel.values, in_range<float>)) {
            refuse("animation '{}' has a key that is not finite", clip.name);
        }
        if (!std::ranges::is_sorted(channel.times)) refuse("animation '{}' has keys out of order", clip.name);
        clip.duration = std::max(clip.duration, channel.times.back());
    }
}

void check_clips(Model& model) {
    for (size_t i = 0; i < model.clips.size(); ++i) {
        Clip& clip = model.clips[i];
        if (clip.name.empty()) clip.name = fmt::format("clip_{}", i);
        check_channels(clip.channels, clip);
        for (const auto& [index, change] : clip.materials) check_channels(change.channels, clip);
        for (const auto& [index, change] : clip.lights) check_channels(change.channels, clip);
        for (const auto& [index, change] : clip.cameras) check_channels(change.channels, clip);
    }
}

}  // namespace

UvSources fit_uv_sets(std::vector<TextureSlot*> slots) {
    UvSources sources{-1, -1};
    std::ranges::sort(slots, {}, &TextureSlot::uv_set);
    for (TextureSlot* slot : slots) {
        const int wanted = slot->uv_set;
        const auto is_free = [&](int set) { return sources[set] == -1 || sources[set] == wanted; };
        if (wanted > 1) slot->uv_set = is_free(1) ? 1 : 0;
        if (!is_free(slot->uv_set)) refuse("its textures use more than two UV sets");
        sources[slot->uv_set] = wanted;
    }
    return sources;
}

mat4 y_up_from(UpAxis axis) {
    if (axis == UpAxis::z) return {mat3(1, 0, 0, 0, 0, -1, 0, 1, 0)};
    if (axis == UpAxis::x) return {mat3(0, 1, 0, -1, 0, 0, 0, 0, 1)};
    return mat4(1);
}

void finish_model(Model& model, const ModelOptions& options) {
    const float declared_units = glm::length(vec3(model.to_metres[0]));
    const mat3 axes = options.up_axis ? mat3(y_up_from(*options.up_axis)) : mat3(model.to_metres) / declared_units;
    model.to_metres = mat4(axes * options.units.value_or(declared_units));

    name_materials(model);
    check_nodes(model);
    check_clips(model);
    for (const Skin& skin : model.skins) {
        if (!std::ranges::all_of(skin.inverse_bind, in_range<mat4>)) refuse("an inverse bind matrix is not finite");
    }
    hide_helper_nodes(model);
    mark_shells(model);
    lift_decals(model);
    for_each_primitive(model, [&](Primitive& primitive) { settle_tangents(model, primitive, options.all_tangents); });
}

void for_each_primitive(Model& model, const std::function<void(Primitive&)>& action) {
    for_each_index(model.meshes.size(), 1, [&](size_t mesh) {
        auto& primitives = model.meshes[mesh].primitives;
        for_each_index(primitives.size(), 1, [&](size_t i) { action(primitives[i]); });
    });
}

}  // namespace hoarfrost::inline assets
