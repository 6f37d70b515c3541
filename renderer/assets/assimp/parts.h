#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <assimp/scene.h>

#include "assets/phong_material.h"

namespace hoarfrost::inline assets::assimp {

inline vec3 to_vector(const aiVector3D& v) { return {v.x, v.y, v.z}; }

inline mat4 to_matrix(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

// Bones, channels and cameras refer to nodes by name.
class NodeNames {
public:
    NodeNames(const Model& model, Path file);
    // The first node of that name, with a warning if there are more, or -1.
    int find(const std::string& name) const;

private:
    std::multimap<std::string, int> nodes_;
    Path file_;
};

struct MeshContext {
    const NodeNames& names;
    PhongMaterials& materials;
    bool flat = false;  // the file's normals are only those of its faces
    std::span<const vec2> corner_uvs;
};

// Fills the meshes and skins, and the morph weights. `sources` has Assimp's node for each of the model's.
// The primitives are neither welded nor clean.
void read_meshes(const aiScene& scene, const std::vector<const aiNode*>& sources, const MeshContext& context,
                 Model& model);

void read_clips(const aiScene& scene, const std::vector<const aiNode*>& sources, const NodeNames& names, Model& model);

}  // namespace hoarfrost::inline assets::assimp
