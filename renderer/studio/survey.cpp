#include "studio/survey.h"

#include <tbb/parallel_for.h>
#include <glm/packing.hpp>

#include "assets/pose.h"

#include "core/color.h"
#include "core/random.h"

namespace hoarfrost::inline studio {

namespace {

// Calls visit(primitive, positions, to_model) for each that shows.
void for_each_posed(const Shown& shown, double seconds, const auto& visit) {
    const Model& model = *shown.model;
    const Clip* clip = shown.clip;
    const Pose pose = pose_at(model, clip, seconds);

    Vertices deformed;
    for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
        if (model.nodes[node].mesh < 0 || !shown.nodes[node] || pose.hidden[node]) continue;
        const bool skinned = deforms(model, node);
        if (!skinned && is_collapsed(pose.to_model[node])) continue;
        for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
            const int material = primitive.material;
            if (changed(model.materials[material], material, clip, &Clip::materials, seconds).is_invisible()) continue;
            if (skinned) deform(model, node, primitive, pose, deformed);
            visit(primitive, (skinned ? deformed : primitive.vertices).positions,
                  skinned ? mat4(1) : pose.to_model[node]);
        }
    }
}

float brightness_at(const Material& material, const Primitive& primitive, uvec3 corners, vec3 weights) {
    const auto blend = [&](const auto& values) {
        return values[corners.x] * weights.x + values[corners.y] * weights.y + values[corners.z] * weights.z;
    };
    vec3 color = material.color * (primitive.colors.empty() ? vec3(1) : vec3(blend(primitive.colors)));
    const TextureSlot& slot = material.color_texture;
    if (slot && !slot.texture->texels.empty() && !primitive.uvs[slot.uv_set].empty()) {
        const uint32_t texel = slot.texture->texels[slot.texel_index(blend(primitive.uvs[slot.uv_set]))];
        color *= srgb_to_linear(vec3(glm::unpackUnorm4x8(texel)));
    }
    return max_component(color);
}

}  // namespace

Bounds clip_bounds(const Shown& shown, const mat3& turn) {
    const Clip* clip = shown.clip;
    std::vector<Bounds> poses(clip != nullptr ? 32 : 1);
    tbb::parallel_for(size_t{0}, poses.size(), [&](size_t i) {
        const double seconds = clip != nullptr ? clip->duration * static_cast<double>(i) / 31 : 0;
        for_each_posed(shown, seconds,
                       [&](const Primitive& /*primitive*/, const auto& positions, const mat4& to_model) {
                           for (const vec3& position : positions)
                               poses[i].extend(turn * transform_point(to_model, position));
                       });
    });
    Bounds all;
    for (const Bounds& pose : poses) all.extend(pose);
    return all;
}

std::vector<Patch> survey(const Shown& shown) {
    constexpr int count = 4096;
    const auto for_each_triangle = [&](const auto& visit) {
        for_each_posed(shown, 0, [&](const Primitive& primitive, const auto& positions, const mat4& to_model) {
            if (primitive.shell == Shell::outline) return;
            const double side = glm::determinant(to_model) < 0 ? -1 : 1;
            for (const uvec3 corners : primitive.triangles) {
                const auto at = [&](int i) { return transform_point(to_model, positions[corners[i]]); };
                const mat3 triangle(at(0), at(1), at(2));
                visit(primitive, corners, triangle,
                      side * glm::cross(glm::dvec3(triangle[1] - triangle[0]), glm::dvec3(triangle[2] - triangle[0])));
            }
        });
    };
    double total = 0, passed = 0;
    for_each_triangle([&](const Primitive& /*primitive*/, uvec3 /*corners*/, const mat3& /*triangle*/,
                          glm::dvec3 normal) { total += glm::length(normal); });
    std::vector<Patch> patches;
    Random random(1);
    for_each_triangle([&](const Primitive& primitive, uvec3 corners, const mat3& triangle, glm::dvec3 normal) {
        const Material& material = shown.model->materials[primitive.material];
        passed += glm::length(normal);
        while ((static_cast<double>(patches.size()) + 0.5) * total < passed * count) {
            const float root = std::sqrt(random.unit()), share = random.unit();
            const vec3 weights(1 - root, root * share, root * (1 - share));
            patches.push_back({triangle * weights, glm::normalize(normal),
                               brightness_at(material, primitive, corners, weights), !material.double_sided});
        }
    });
    return patches;
}

}  // namespace hoarfrost::inline studio
