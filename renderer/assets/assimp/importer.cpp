#include "assets/assimp/importer.h"

#include <span>

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>

#include "assets/checks.h"
#include "core/text.h"
#include "platform/crash_guard.h"
#include "platform/trial_run.h"

namespace hoarfrost::inline assets::assimp {
namespace {

// Gives Assimp the very bytes that were hashed, and keeps MTL files from it.
class HashedFiles : public Assimp::IOSystem {
public:
    HashedFiles(const Path& model, std::string_view bytes, AssetFiles& files)
        : model_(model), bytes_(bytes), files_(files) {}

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        if (name == model_) return stream_of(bytes_);
        try {
            if (extension_of(model_) == ".obj" || !is_file(name)) return nullptr;
            const auto [side_file, is_new] = side_files_.try_emplace(name);
            if (is_new) side_file->second = files_.read(name);
            return stream_of(side_file->second);
        } catch (...) {
            failure_ = std::current_exception();
            return nullptr;
        }
    }

    void Close(Assimp::IOStream* stream) override { delete stream; }
    bool Exists(const char* name) const override { return name == model_ || std::filesystem::is_regular_file(name); }
    char getOsSeparator() const override { return '/'; }

    // Assimp would swallow the exception, or call the model corrupt.
    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    static Assimp::IOStream* stream_of(std::string_view bytes) {
        return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    }

    const Path& model_;
    std::string_view bytes_;
    AssetFiles& files_;
    std::map<std::string, std::string> side_files_;
    std::exception_ptr failure_;
};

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

std::unique_ptr<aiScene> read_scene(const Path& file, std::string_view bytes, AssetFiles& files) {
    Assimp::Importer importer;
    auto* const source = new HashedFiles(file, bytes, files);
    importer.SetIOHandler(source);  // which owns it
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(file.string(), 0);
    source->rethrow_failure();
    if (scene == nullptr || scene->mRootNode == nullptr) {
        const std::string_view cause = importer.GetErrorString();
        refuse("the model is truncated, corrupt or in an unknown format ({})",
               cause.substr(0, std::min<size_t>(cause.find('\n'), 300)));
    }
    check_indices(*scene);
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

// On a corrupt file Assimp may crash, loop or allocate without end. The limits are many times what a sound one takes,
// even if it is compressed.
void try_in_child(const Path& file, std::string_view bytes, AssetFiles& files) {
    const auto size = static_cast<double>(bytes.size());
    const TrialLimits limits{10 + size / 2e5, 500e6 + 300 * size};
    const TrialEnd end = trial_run([&] { read_scene(file, bytes, files); }, limits);
    if (end == TrialEnd::crashed) refuse("the file is corrupt or too deeply nested for its reader; export it again");
    if (end == TrialEnd::too_slow) refuse("the file is corrupt: reading it takes over {:.0f} s", limits.seconds);
    if (end == TrialEnd::too_large) refuse("the file is corrupt: reading it takes over {:.0f} MB", limits.bytes / 1e6);
}

}  // namespace

std::unique_ptr<aiScene> import_scene(const Path& file, std::string_view bytes, AssetFiles& files) {
    // Their lengths were checked, and scans in these formats are too large to read twice.
    const std::string extension = extension_of(file);
    if (extension != ".obj" && extension != ".ply" && extension != ".stl") try_in_child(file, bytes, files);
    const CrashGuard guard(file.string());
    return read_scene(file, bytes, files);
}

}  // namespace hoarfrost::inline assets::assimp
