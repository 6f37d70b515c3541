#include "assets/library.h"

#include <mutex>
#include <tuple>

#include "assets/assimp/load.h"
#include "assets/checks.h"
#include "assets/fbx/load.h"
#include "assets/gltf/load.h"
#include "assets/image_store.h"
#include "assets/phong_material.h"
#include "assets/shapes.h"
#include "assets/unreadable.h"
#include "core/hash.h"
#include "core/text.h"

namespace hoarfrost::inline assets {
namespace {

bool is_gltf(std::string_view bytes, const Path& file) {
    const std::string extension = extension_of(file);
    return extension == ".gltf" || extension == ".glb" || bytes.starts_with("glTF");
}

bool is_fbx(std::string_view bytes, const Path& file) {
    return extension_of(file) == ".fbx" || bytes.starts_with("Kaydara FBX") || bytes.starts_with("; FBX");
}

}  // namespace

struct AssetLibrary::Cache {
    AssetFiles files;
    ImageStore images{files};
    std::map<std::tuple<Path, std::optional<float>, std::optional<UpAxis>, bool, bool>, std::shared_ptr<Model>> models;
    std::map<Shape, std::shared_ptr<const Model>> shapes;
    std::vector<std::shared_ptr<Model>> unsettled;
    std::mutex textures_mutex;
};

AssetLibrary::AssetLibrary() : cache_(std::make_unique<Cache>()) {}
AssetLibrary::~AssetLibrary() = default;

std::shared_ptr<const Model> AssetLibrary::model(const Path& file, const ModelOptions& options) {
    auto& model =
        cache_->models[{tidied(file), options.units, options.up_axis, options.all_tangents, options.own_materials}];
    if (model) return model;
    cache_->images.note_uses();
    cache_->files.take_uses();
    std::string bytes = cache_->files.read(file);
    const bool gltf = is_gltf(bytes, file);
    model = naming_errors(file.string(), [&] {
        refuse_unreadable(bytes, file);
        const auto load = gltf ? load_gltf : is_fbx(bytes, file) ? load_fbx : load_with_assimp;
        Model loaded = load(std::move(bytes), file, options, cache_->files, cache_->images);
        cache_->images.note_uses();
        return std::make_shared<Model>(std::move(loaded));
    });
    model->source = file.string();
    // The extension picks the reader.
    model->hash = hash_text(cache_->files.take_uses() + (gltf ? "" : extension_of(file)));
    if (!gltf) cache_->unsettled.push_back(model);
    return model;
}

std::shared_ptr<const Model> AssetLibrary::shape(Shape shape) {
    auto& model = cache_->shapes[shape];
    if (!model) model = std::make_shared<Model>(make_shape(shape));
    return model;
}

std::shared_ptr<const Texture> AssetLibrary::texture(const Path& file, TextureRole role) {
    const std::lock_guard lock(cache_->textures_mutex);
    return cache_->images.from_file(file, role);
}

std::shared_ptr<const Image> AssetLibrary::environment(const Path& file) { return cache_->images.environment(file); }

void AssetLibrary::decode() {
    cache_->images.decode();
    for (const auto& model : std::exchange(cache_->unsettled, {})) {
        for (Material& material : model->materials) settle_by_content(material, model->source);
    }
}

const std::string& AssetLibrary::hash_of(const Path& file) {
    cache_->images.note_uses();
    return cache_->files.hash_of(file);
}

const std::vector<Path>& AssetLibrary::files_read() {
    cache_->images.note_uses();
    return cache_->files.files_read();
}

}  // namespace hoarfrost::inline assets
