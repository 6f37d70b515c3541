#pragma once

#include <string>

#include "assets/image_store.h"

namespace hoarfrost::inline assets {

// Reads FBX 7, binary or text. Assimp drops its curves' tangents, layers, in-between shapes and scale inheritance,
// and no distribution packages another reader.
Model load_fbx(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files, ImageStore& images);

}  // namespace hoarfrost::inline assets
