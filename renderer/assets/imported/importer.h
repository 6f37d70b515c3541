#pragma once

#include <memory>
#include <optional>
#include <string>

#include <assimp/scene.h>

#include "assets/asset_files.h"

namespace hoarfrost::imported {

// Assimp's scene, triangulated, with its face and material indices in range. `mended` stands in for the file's bytes.
std::unique_ptr<aiScene> import_scene(const Path& file, const std::optional<std::string>& mended, AssetFiles& files);

}  // namespace hoarfrost::imported
