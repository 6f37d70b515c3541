#include "world/geometry/particle_scene.h"

#include <algorithm>
#include <numeric>

namespace hoarfrost::inline world {

void ParticleScene::add_instance(const LayerParticles& layer, const Material& material, const ParticleMesh& mesh,
                                 FrameData& data) {
    const bool changes = !mesh.extents.empty();
    const auto surface = static_cast<int>(data.surfaces.size());
    data.surfaces.push_back({.material = material,
                             .attributes = {.normals = !mesh.normals.empty()},
                             .pass = layer.pass,
                             .colors_glow = !mesh.glows.empty()});

    const KernelInstance& host = data.instances[layer.host];
    const Placement placement{Rows(mat4(1)), mesh.positions.data()};
    KernelInstance instance{.now = placement,
                            .triangles = reinterpret_cast<const uvec3*>(counting_.data()),
                            .normals = mesh.normals.data(),
                            .colors = mesh.glows.data(),
                            .stack = static_cast<uint32_t>(data.stacks.size()),
                            .object = host.object,
                            .mesh_id = ~0U,
                            .matte = host.matte,
                            .extents = mesh.extents.data(),
                            .pattern = {placement, placement, placement},
                            .neighbours = {placement, placement}};
    for (int side = 0; side < 2 && host.neighbours[side].positions != nullptr; ++side) {
        instance.neighbours[side].to_world =
            Rows(host.neighbours[side].to_world.matrix() * glm::inverse(host.now.to_world.matrix()));
    }
    data.instances.push_back(instance);
    data.stacks.push_back({.surface = surface,
                           .surfaces_end = surface + 1,
                           .needs_any_hit = changes,
                           .has_extents = changes,
                           .kind = changes ? see_through_kind : opaque_kind,
                           .glows = max_component(material.emission) > 0});
}

void ParticleScene::place(std::vector<LayerParticles> layers, const Bvhs& bvhs, Bvhs::Root& root, FrameData& data) {
    layers_ = std::move(layers);
    data.sprites.clear();
    sprite_corners_.clear();
    size_t most_corners = 0;
    for (const LayerParticles& layer : layers_) {
        const Particles& particles = layer.particles;
        data.sprites.append_range(particles.sprites);
        for (const Sprite& sprite : particles.sprites) {
            // Not a quad, whose filter Embree 3 fails to call on processors with AVX-512.
            for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(1, 1), vec2(-1, 1), vec2(-1, -1)})
                sprite_corners_.push_back(sprite.center + corner.x * sprite.across + corner.y * sprite.along);
        }
        for (const ParticleSet& set : particles.sets) {
            most_corners = std::max({most_corners, set.steady().positions.size(), set.changing().positions.size()});
        }
    }
    counting_.resize(std::max(most_corners, sprite_corners_.size()));
    std::iota(counting_.begin(), counting_.end(), 0);

    for (const bool changes : {false, true}) {
        data.geometry_starts.push_back(static_cast<uint32_t>(data.geometry_instances.size()));
        std::vector<std::span<const vec3>> meshes;
        for (const LayerParticles& layer : layers_) {
            for (const ParticleSet& set : layer.particles.sets) {
                const ParticleMesh& mesh = changes ? set.changing() : set.steady();
                if (mesh.positions.empty()) continue;
                data.geometry_instances.push_back(static_cast<uint32_t>(data.instances.size()));
                add_instance(layer, set.material(), mesh, data);
                data.kinds |= data.stacks.back().kind;
                meshes.emplace_back(mesh.positions);
            }
        }
        bvhs.set_particles(root, changes, bvhs.build_loose(meshes, counting_.data()));
    }
    sprite_bvh_ = data.sprites.empty() ? nullptr : bvhs.build_loose({sprite_corners_}, counting_.data());
    data.sprite_bvh = sprite_bvh_.get();
}

}  // namespace hoarfrost::inline world
