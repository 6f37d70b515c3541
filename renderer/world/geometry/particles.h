#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "assets/mesh.h"
#include "kernel/data/frame_data.h"

namespace hoarfrost::inline world {

// A value for each frame of a block.
using PerFrame = std::array<float, max_block>;
using Corners = std::array<vec3, 3>;

// Loose triangles in the world.
struct ParticleMesh {
    VertexArray<vec3> positions, normals;
    VertexArray<vec4> glows;
    std::vector<float> extents;  // as KernelInstance has them, if the frames differ
};

// Particles of one material over a block of frames. All of them must be added in the same way.
class ParticleSet {
public:
    ParticleSet(Material material, int frames) : material_(std::move(material)), frames_(frames) {}

    // A triangle that grows from its first corner, so that all frames can share it.
    void add_growing(const Corners& corners, const PerFrame& extents);
    // Calls `build`, which gives its triangles to `add`: once if the frames are all alike, and else for each.
    void add_solid(const PerFrame& sizes, const std::function<void(float size)>& build);
    // Each corner's glow multiplies the material's emission.
    void add(const Corners& corners, const Corners& normals, const Corners& glows);
    void add_in_frame(int frame, const Corners& corners, const Corners& glows);

    const Material& material() const { return material_; }
    const ParticleMesh& steady() const { return steady_; }
    const ParticleMesh& changing() const { return changing_; }

private:
    static constexpr int all_frames = -1;

    ParticleMesh& add_whole(int frame, const Corners& corners);

    Material material_;
    int frames_;
    int building_ = all_frames;
    ParticleMesh steady_, changing_;
};

// What one layer adds to a block of frames.
struct Particles {
    std::deque<ParticleSet> sets;
    std::vector<Sprite> sprites;

    // It faces the camera, and reaches `along` and `half_width` to either side of its centre.
    void add_sprite(Sprite sprite, const CameraData& camera, vec3 center, vec3 along, float half_width);
};

// Embree takes nothing further away.
inline bool is_traceable(vec3 point) { return glm::dot(point, point) < 1e34f; }

vec3 towards_camera(const CameraData& camera, vec3 point);

}  // namespace hoarfrost::inline world
