#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "assets/model.h"
#include "image/image.h"

namespace hoarfrost::inline assets {

struct ModelOptions {
    std::optional<float> units;
    std::optional<UpAxis> up_axis;
    bool all_tangents = false;  // also for primitives whose own material has no normal map
    bool own_materials = true;  // if not, materials keep their names, but no texture or MTL file is read
};

enum class TextureRole { color, data };

// Reads each model once. Images stay empty until `decode`.
// Everything throws InputError naming the file and the cause. Only `texture` may be called from several threads at
// once.
class AssetLibrary {
public:
    AssetLibrary();
    AssetLibrary(const AssetLibrary&) = delete;
    AssetLibrary& operator=(const AssetLibrary&) = delete;
    ~AssetLibrary();

    std::shared_ptr<const Model> model(const Path& file, const ModelOptions& options = {});
    // Centred and 1 across, with normals, UVs and tangents. A torus lies flat and is 0.3 high.
    std::shared_ptr<const Model> shape(Shape shape);
    std::shared_ptr<const Texture> texture(const Path& file, TextureRole role);
    // Linear, finite and never negative.
    std::shared_ptr<const Image> environment(const Path& file);

    // Fills the images handed out so far, and settles what models' materials leave to their content.
    void decode();

    // Of the bytes that were used.
    const std::string& hash_of(const Path& file);
    // Every file read so far, with the buffers, MTL files and textures that models name, in order of first use.
    const std::vector<Path>& files_read();

private:
    struct Cache;
    std::unique_ptr<Cache> cache_;
};

}  // namespace hoarfrost::inline assets
