#pragma once

#include <memory>
#include <string_view>

#include <assimp/scene.h>

#include "assets/asset_files.h"

namespace hoarfrost::inline assets::assimp {

// Assimp's scene, with its face and material indices in range.
std::unique_ptr<aiScene> import_scene(const Path& file, std::string_view bytes, AssetFiles& files);

}  // namespace hoarfrost::inline assets::assimp
