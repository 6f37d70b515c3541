#pragma once

#include <vector>

#include "world/geometry/bvh.h"
#include "world/geometry/particles.h"

namespace hoarfrost::inline world {

// Where a layer's particles belong.
struct LayerParticles {
    Particles particles;
    int host = 0;  // an instance whose object, matte and motion they take
    int pass = -1;
};

// Puts the layers' particles into a snapshot, and keeps what that points to.
class ParticleScene {
public:
    // It adds to the instances, layer stacks and surfaces, which must be the scene graph's alone.
    void place(std::vector<LayerParticles> layers, const Bvhs& bvhs, Bvhs::Root& root, FrameData& data);

private:
    void add_instance(const LayerParticles& layer, const Material& material, const ParticleMesh& mesh, FrameData& data);

    std::vector<LayerParticles> layers_;
    VertexArray<uint32_t> counting_;  // 0, 1, 2 and so on: the indices of loose triangles and quads
    VertexArray<vec3> sprite_corners_;
    EmbreeScene sprite_bvh_;
};

}  // namespace hoarfrost::inline world
