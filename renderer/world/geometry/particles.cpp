#include "world/geometry/particles.h"

#include <algorithm>
#include <span>

namespace hoarfrost::inline world {
// A smaller part of a triangle shows nowhere.
constexpr float least_extent = 1e-3f;

void ParticleSet::add_growing(const Corners& corners, const PerFrame& extents) {
    const auto [least, most] = std::ranges::minmax(std::span(extents).first(frames_));
    if (most < least_extent) return;
    ParticleMesh& mesh = least == most ? steady_ : changing_;
    for (const vec3 corner : corners) mesh.positions.push_back(corners[0] + (corner - corners[0]) * most);
    for (int frame = 0; least < most && frame < frames_; ++frame) {
        mesh.extents.push_back(extents[frame] == most ? 2 : extents[frame] / most);
    }
}

ParticleMesh& ParticleSet::add_whole(int frame, const Corners& corners) {
    const bool is_steady = frame == all_frames || frames_ == 1;
    ParticleMesh& mesh = is_steady ? steady_ : changing_;
    mesh.positions.append_range(corners);
    for (int other = 0; !is_steady && other < frames_; ++other) mesh.extents.push_back(other == frame ? 2 : 0);
    return mesh;
}

void ParticleSet::add_solid(const PerFrame& sizes, const std::function<void(float)>& build) {
    const bool alike = std::count(sizes.begin(), sizes.begin() + frames_, sizes[0]) == frames_;
    for (int frame = 0; frame < (alike ? 1 : frames_); ++frame) {
        building_ = alike ? all_frames : frame;
        if (sizes[frame] >= least_extent) build(sizes[frame]);
    }
}

void ParticleSet::add(const Corners& corners, const Corners& normals, const Corners& glows) {
    ParticleMesh& mesh = add_whole(building_, corners);
    mesh.normals.append_range(normals);
    for (const vec3 glow : glows) mesh.glows.emplace_back(glow, 1);
}

void ParticleSet::add_in_frame(int frame, const Corners& corners, const Corners& glows) {
    ParticleMesh& mesh = add_whole(frame, corners);
    for (const vec3 glow : glows) mesh.glows.emplace_back(glow, 1);
}

vec3 towards_camera(const CameraData& camera, vec3 point) {
    return camera.orthographic ? -camera.forward : glm::normalize(camera.position - point);
}

void Particles::add_sprite(Sprite sprite, const CameraData& camera, vec3 center, vec3 along, float half_width) {
    const vec3 facing = towards_camera(camera, center);
    along -= facing * glm::dot(along, facing);
    // Seen from its end, it is still as long as it is wide.
    if (glm::length(along) < half_width) along = (along == vec3(0) ? camera.up : glm::normalize(along)) * half_width;
    const vec3 across = glm::normalize(glm::cross(along, facing)) * half_width;
    if (!is_traceable(center + along + across)) return;
    sprite.center = center;
    sprite.across = across;
    sprite.along = along;
    sprites.push_back(sprite);
}

}  // namespace hoarfrost::inline world
