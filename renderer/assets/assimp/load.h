#pragma once

#include <string>

#include "assets/image_store.h"

namespace hoarfrost::inline assets {

// Reads OBJ, DAE, PLY, STL and the rest through Assimp. `bytes` are those of `file`.
Model load_with_assimp(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files,
                       ImageStore& images);

}  // namespace hoarfrost::inline assets
