#include <algorithm>
#include <span>

#include "assets/assimp/parts.h"
#include "assets/checks.h"
#include "assets/geometry.h"
#include "assets/polygon.h"
#include "assets/skin_weights.h"
#include "core/parallel.h"

namespace hoarfrost::inline assets::assimp {
namespace {

template <class Array, class Value>
void fill(Array& array, const aiMesh& mesh, const Value& value_at) {
    array.resize(mesh.mNumVertices);
    for_each_index(array.size(), element_grain, [&](size_t i) { array[i] = value_at(i); });
}

void read_frames(const aiMesh& mesh, Vertices& vertices) {
    fill(vertices.normals, mesh, [&](size_t i) { return to_vector(mesh.mNormals[i]); });
    if (!mesh.HasTangentsAndBitangents()) return;
    fill(vertices.tangents, mesh, [&](size_t i) {
        const vec3 tangent = to_vector(mesh.mTangents[i]);
        return vec4(tangent,
                    glm::dot(glm::cross(vertices.normals[i], tangent), to_vector(mesh.mBitangents[i])) < 0 ? -1 : 1);
    });
}

void read_morphs(const aiMesh& mesh, Primitive& primitive) {
    for (const aiAnimMesh* source : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        if (source->mNumVertices != mesh.mNumVertices) refuse("a morph target has the wrong number of vertices");
        MorphTarget& morph = primitive.morphs.emplace_back();
        if (source->HasPositions()) {
            fill(morph.positions, mesh, [&](size_t i) { return to_vector(source->mVertices[i] - mesh.mVertices[i]); });
        }
        if (source->HasNormals() && mesh.HasNormals()) {
            fill(morph.normals, mesh, [&](size_t i) { return to_vector(source->mNormals[i] - mesh.mNormals[i]); });
        }
    }
}

// With UVs on its faces' corners, the mesh gets a vertex for each corner.
void read_faces(const aiMesh& mesh, std::span<const vec2> corner_uvs, Primitive& primitive) {
    std::vector<uint32_t> sources;
    std::vector<vec3> corners;
    std::vector<uvec3> triangles;
    primitive.triangles.reserve(mesh.mNumFaces);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        const std::span indices(face.mIndices, face.mNumIndices);
        corners.clear();
        for (const unsigned index : indices) corners.push_back(primitive.vertices.positions[index]);
        triangulate(corners, triangles);
        for (const uvec3 at : triangles) {
            primitive.inner_edges.push_back(inner_edges(at, corners.size()));
            primitive.triangles.push_back(corner_uvs.empty() ? uvec3(indices[at.x], indices[at.y], indices[at.z])
                                                             : at + static_cast<uint32_t>(sources.size()));
        }
        if (!corner_uvs.empty()) sources.append_range(indices);
    }
    if (corner_uvs.empty()) return;
    if (sources.size() != corner_uvs.size()) refuse("its faces do not all have one UV for each corner");
    select_vertices(primitive, sources);
    primitive.uvs[0].assign(corner_uvs.begin(), corner_uvs.end());
}

Primitive read_primitive(const aiMesh& mesh, const MeshContext& context) {
    Primitive primitive{.material = static_cast<int>(mesh.mMaterialIndex)};
    fill(primitive.vertices.positions, mesh, [&](size_t i) { return to_vector(mesh.mVertices[i]); });
    if (mesh.HasNormals() && !context.flat) read_frames(mesh, primitive.vertices);
    for (int set = 0; set < 2; ++set) {
        const int wanted = context.materials.uv_sources(primitive.material)[set];
        const int source = wanted < 0 ? set : mesh.HasTextureCoords(wanted) ? wanted : 0;
        if (!mesh.HasTextureCoords(source)) continue;
        const aiVector3D* uvs = mesh.mTextureCoords[source];
        fill(primitive.uvs[set], mesh, [&](size_t i) { return vec2(uvs[i].x, 1 - uvs[i].y); });
    }
    if (const aiColor4D* colors = mesh.mColors[0]) {
        fill(primitive.colors, mesh, [&](size_t i) { return vec4(colors[i].r, colors[i].g, colors[i].b, 1); });
    }
    read_morphs(mesh, primitive);
    read_faces(mesh, context.corner_uvs, primitive);
    context.materials.fit(primitive);
    return primitive;
}

void read_bones(const aiMesh& mesh, int node, const NodeNames& names, Skin& skin, Primitive& primitive) {
    auto& sets = primitive.influences;
    sets.emplace_back(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const int bone_node = names.find(bone->mName.C_Str());
        if (bone_node < 0) refuse("the bone '{}' has no node", bone->mName.C_Str());
        const uint16_t joint = add_joint(skin, bone_node, to_matrix(bone->mOffsetMatrix));
        for (const aiVertexWeight& weight :
             std::span(bone->mWeights, bone->mWeights != nullptr ? bone->mNumWeights : 0)) {
            item(sets[0], weight.mVertexId, "weighted vertex");
            if (weight.mWeight > 0) add_weight(sets, weight.mVertexId, joint, weight.mWeight);
        }
    }
    hold_loose_vertices(sets, add_joint(skin, node, mat4(1)));
}

}  // namespace

void read_meshes(const aiScene& scene, const std::vector<const aiNode*>& sources, const MeshContext& context,
                 Model& model) {
    const std::span meshes(scene.mMeshes, scene.mNumMeshes);
    std::map<std::vector<unsigned>, int> first_users;
    for (int index = 0; index < std::ssize(sources); ++index) {
        const std::vector<unsigned> parts(sources[index]->mMeshes,
                                          sources[index]->mMeshes + sources[index]->mNumMeshes);
        if (parts.empty()) continue;
        Node& node = model.nodes[index];
        const Node& first = model.nodes[first_users.emplace(parts, index).first->second];
        if (first.mesh >= 0 && first.skin < 0) {
            node.mesh = first.mesh;
            node.morph_weights = first.morph_weights;
            continue;
        }
        node.mesh = static_cast<int>(model.meshes.size());
        auto& primitives = model.meshes.emplace_back().primitives;
        Skin skin;
        for (const unsigned part : parts) {
            const aiMesh& mesh = *item(meshes, part, "mesh");
            Primitive primitive = read_primitive(mesh, context);
            if (primitive.triangles.empty()) continue;
            if (mesh.HasBones()) read_bones(mesh, index, context.names, skin, primitive);
            for (size_t i = node.morph_weights.size(); i < primitive.morphs.size(); ++i) {
                node.morph_weights.push_back(mesh.mAnimMeshes[i]->mWeight);
            }
            primitives.push_back(std::move(primitive));
        }
        if (skin.joints.empty()) continue;
        node.skin = static_cast<int>(model.skins.size());
        model.skins.push_back(std::move(skin));
    }
}

}  // namespace hoarfrost::inline assets::assimp
