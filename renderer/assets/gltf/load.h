#pragma once

#include <string>

#include "assets/image_store.h"

namespace hoarfrost::inline assets {

// Decodes the bytes of a .gltf or .glb file. `file` says where to look for the files that it names.
Model load_gltf(std::string bytes, const Path& file, const ModelOptions& options, AssetFiles& files,
                ImageStore& images);

}  // namespace hoarfrost::inline assets
