#include "assets/assimp/load.h"

#include <span>

#include "assets/assimp/importer.h"
#include "assets/assimp/materials.h"
#include "assets/assimp/parts.h"
#include "assets/assimp/preflight.h"
#include "assets/checks.h"
#include "assets/geometry.h"
#include "assets/phong_material.h"
#include "core/log.h"
#include "core/text.h"

namespace hoarfrost::inline assets {
namespace assimp {
namespace {

// Kept apart from the nodes, so that a scene can override it.
mat4 take_units_and_axes(aiScene& scene, const std::string& extension) {
    if (extension == ".3mf") return {mat3(y_up_from(UpAxis::z)) * 0.001f};
    const bool in_root = extension == ".dae" || extension == ".zae" || extension == ".3ds";
    return in_root ? to_matrix(std::exchange(scene.mRootNode->mTransformation, {})) : mat4(1);
}

std::vector<const aiNode*> read_nodes(const aiScene& scene, Model& model) {
    std::vector<const aiNode*> sources{scene.mRootNode};
    model.nodes.emplace_back();
    for (int i = 0; i < std::ssize(sources); ++i) {
        const aiNode& source = *sources[i];
        model.nodes[i].name = source.mName.C_Str();
        model.nodes[i].matrix = to_matrix(source.mTransformation);
        sources.insert(sources.end(), source.mChildren, source.mChildren + source.mNumChildren);
        model.nodes.resize(sources.size(), {.parent = i});
    }
    return sources;
}

// Each gets a child node that turns the format's own viewing axis to -Z.
void read_cameras(const aiScene& scene, const NodeNames& names, Model& model) {
    for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras)) {
        const int parent = names.find(camera->mName.C_Str());
        const vec3 back = unit_or(-to_vector(camera->mLookAt), {0, 0, 1});
        const vec3 right = unit_or(glm::cross(to_vector(camera->mUp), back), {1, 0, 0});
        const float aspect = camera->mAspect > 0 ? camera->mAspect : 1;
        const float fov = glm::degrees(2 * std::atan(std::tan(camera->mHorizontalFOV / 2) / aspect));
        if (parent < 0 || !(fov > 0)) continue;
        model.cameras.push_back({camera->mName.C_Str(), static_cast<int>(model.nodes.size()), fov});
        model.nodes.push_back({.parent = parent, .matrix = mat3(right, glm::cross(back, right), back)});
    }
}

// Raw texels are blue, green, red and alpha, which is a TGA file but for its header.
std::string as_tga(const aiTexture& texture) {
    if (std::max(texture.mWidth, texture.mHeight) > max_texture_side) refuse("an embedded image is too large");
    const std::array<uint16_t, 9> header{
        0, 2, 0, 0, 0, 0, static_cast<uint16_t>(texture.mWidth), static_cast<uint16_t>(texture.mHeight), 0x2820};
    return std::string(reinterpret_cast<const char*>(header.data()), sizeof header)
        .append(reinterpret_cast<const char*>(texture.pcData), sizeof(aiTexel) * texture.mWidth * texture.mHeight);
}

class Loader {
public:
    Loader(std::string bytes, const Path& file, bool own_materials, AssetFiles& files, ImageStore& images)
        : file_(file), own_materials_(own_materials), extension_(extension_of(file)), files_(files), textures_(images) {
        findings_ = preflight(bytes, file);
        if (extension_ == ".obj" && own_materials) library_ = read_material_libraries(bytes, file, files);
        scene_ = import_scene(file, bytes, files);
    }

    Model load() {
        Model model{.to_metres = take_units_and_axes(*scene_, extension_), .declares_sides = false};
        const std::vector<const aiNode*> sources = read_nodes(*scene_, model);
        const NodeNames names(model, file_);
        PhongMaterials materials(model, file_, files_, std::bind_front(&Loader::open_texture, this));
        read_materials(materials);
        read_meshes(*scene_, sources, {names, materials, extension_ == ".stl", findings_.corner_uvs}, model);
        read_clips(*scene_, sources, names, model);
        read_cameras(*scene_, names, model);
        return model;
    }

private:
    std::shared_ptr<const Texture> open_texture(const PhongMap& map, TextureRole role) {
        const aiTexture* embedded = scene_->GetEmbeddedTexture(map.name.c_str());
        if (embedded == nullptr || embedded->mWidth == 0) {
            return textures_.named(map.name, role, file_, map.named_in);
        }
        const std::string name = fmt::format("embedded image {}", map.name);
        if (embedded->mHeight == 0) {
            return textures_.from_memory({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, name,
                                         role, file_);
        }
        return textures_.from_memory(as_tga(*embedded), name + ".tga", role, file_);
    }

    PhongMaterial describe_material(const aiMaterial& source) const {
        PhongMaterial material = describe(source);
        if (!own_materials_) return placeholder_for(material);
        if (extension_ != ".obj") return material;
        const std::string name = source.GetName().C_Str();
        if (library_ && library_->contains(name)) return library_->at(name);
        if (material.is_placeholder && library_ && library_->size() == 1 && scene_->mNumMaterials == 1)
            return library_->begin()->second;
        if (!material.is_placeholder && name != "None" && name != "(null)") {
            if (library_) refuse("it is not in the MTL file, which may be truncated");
            warn(fmt::format("{}: no MTL file defines the material '{}', so it is grey", file_.string(), name));
        }
        return placeholder_for(material);
    }

    // Only those that a mesh uses, so that a stray material's missing texture does no harm.
    void read_materials(PhongMaterials& materials) {
        std::map<unsigned, int> places;
        for (aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) {
            const aiMaterial& source = *scene_->mMaterials[mesh->mMaterialIndex];
            const auto [place, is_new] = places.try_emplace(mesh->mMaterialIndex);
            if (is_new)
                place->second = materials.add(source.GetName().C_Str(), [&] { return describe_material(source); });
            mesh->mMaterialIndex = place->second;
        }
    }

    Path file_;
    bool own_materials_;
    std::string extension_;
    AssetFiles& files_;
    ImageStore& textures_;
    std::optional<std::map<std::string, PhongMaterial>> library_;
    Findings findings_;
    std::unique_ptr<aiScene> scene_;
};

}  // namespace
}  // namespace assimp

Model load_with_assimp(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files,
                       ImageStore& images) {
    Model model = assimp::Loader(std::move(bytes), file, options.own_materials, files, images).load();
    for_each_primitive(model, [](Primitive& primitive) {
        clean_primitive(primitive);
        weld(primitive);
    });
    finish_model(model, options);
    return model;
}

}  // namespace hoarfrost::inline assets
