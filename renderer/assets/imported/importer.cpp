#include "assets/imported/importer.h"

#include <span>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/Importer.hpp>

#include "assets/checks.h"

namespace hoarfrost::imported {
namespace {

// Lists what Assimp reads, and keeps MTL files from it.
class WatchedFiles : public Assimp::DefaultIOSystem {
public:
    WatchedFiles(const Path& model, const std::optional<std::string>& mended, AssetFiles& files)
        : model_(model), mended_(mended), files_(files) {}

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        if (name == model_ && mended_) {
            return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(mended_->data()), mended_->size());
        }
        if (name != model_ && lower_case(model_.extension()) == ".obj") return nullptr;
        Assimp::IOStream* stream = DefaultIOSystem::Open(name, mode);
        if (stream != nullptr) files_.note(name);
        return stream;
    }

private:
    const Path& model_;
    const std::optional<std::string>& mended_;
    AssetFiles& files_;
};

// Triangulation trusts the indices.
void check_indices(const aiScene& scene) {
    const std::span materials(scene.mMaterials, scene.mNumMaterials);
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        item(materials, mesh->mMaterialIndex, "material");
        const std::span vertices(mesh->mVertices, mesh->HasPositions() ? mesh->mNumVertices : 0);
        for (const aiFace& face : std::span(mesh->mFaces, mesh->HasFaces() ? mesh->mNumFaces : 0)) {
            if (face.mNumIndices == 0 || face.mIndices == nullptr)
                refuse("the file is corrupt: a face has no vertices");
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) item(vertices, index, "vertex");
        }
    }
}

}  // namespace

std::unique_ptr<aiScene> import_scene(const Path& file, const std::optional<std::string>& mended, AssetFiles& files) {
    Assimp::Importer importer;
    importer.SetIOHandler(new WatchedFiles(file, mended, files));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    const aiScene* scene = importer.ReadFile(file, 0);
    if (scene != nullptr) {
        check_indices(*scene);
        scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    if (scene == nullptr || scene->mRootNode == nullptr) {
        const std::string_view cause = importer.GetErrorString();
        refuse("the model is truncated, corrupt or in an unknown format ({})",
               cause.substr(0, std::min<size_t>(cause.find('\n'), 300)));
    }
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

}  // namespace hoarfrost::imported
