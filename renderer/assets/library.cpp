#include "assets/library.h"

#include <tuple>

#include "assets/asset_files.h"
#include "assets/checks.h"
#include "assets/gltf/load.h"
#include "assets/image_reader.h"
#include "assets/imported/load.h"
#include "assets/shapes.h"

namespace hoarfrost {
namespace {

template <class Map, class Make>
auto cached(Map& map, const typename Map::key_type& key, const Make& make) {
    auto& entry = map[key];
    if (!entry) entry = std::make_shared<decltype(make())>(make());
    return entry;
}

bool is_gltf(std::string_view bytes, const Path& file) {
    const std::string extension = lower_case(file.extension());
    return extension == ".gltf" || extension == ".glb" || bytes.starts_with("glTF");
}

}  // namespace

struct AssetLibrary::Cache {
    AssetFiles files;
    std::map<std::tuple<Path, std::optional<float>, std::optional<UpAxis>, bool, bool>, std::shared_ptr<const Model>>
        models;
    std::map<Shape, std::shared_ptr<const Model>> shapes;
    std::map<Path, std::shared_ptr<const Image>> environments;
};

AssetLibrary::AssetLibrary() : cache_(std::make_unique<Cache>()) {}
AssetLibrary::~AssetLibrary() = default;

std::shared_ptr<const Model> AssetLibrary::model(const Path& file, const ModelOptions& options) {
    return cached(
        cache_->models,
        {file.lexically_normal(), options.units, options.up_axis, options.all_tangents, options.own_materials}, [&] {
            std::string bytes = cache_->files.read(file);
            Model model = naming_errors(file, [&] {
                if (bytes.empty()) refuse("the file is empty");
                if (bytes.starts_with("version https://git-lfs"))
                    refuse("the file is a Git LFS pointer; run git lfs pull");
                const auto load = is_gltf(bytes, file) ? load_gltf : load_imported;
                return load(std::move(bytes), file, options, cache_->files);
            });
            model.source = file;
            return model;
        });
}

std::shared_ptr<const Model> AssetLibrary::shape(Shape shape) {
    return cached(cache_->shapes, shape, [&] { return make_shape(shape); });
}

std::shared_ptr<const Texture> AssetLibrary::texture(const Path& file, TextureRole role) {
    TextureBatch batch(cache_->files);
    auto texture = batch.from_file(file, role);
    batch.decode();
    return texture;
}

std::shared_ptr<const Image> AssetLibrary::environment(const Path& file) {
    return cached(cache_->environments, file.lexically_normal(), [&] {
        const std::string bytes = cache_->files.read(file);
        return naming_errors(file, [&] { return decode_environment(bytes, file); });
    });
}

const std::vector<Path>& AssetLibrary::files_read() const { return cache_->files.files_read(); }

}  // namespace hoarfrost
