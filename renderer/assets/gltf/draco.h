#pragma once

#include <map>

#include "assets/gltf/accessor.h"

namespace hoarfrost::inline assets::gltf {

struct DracoMesh {
    std::vector<uint32_t> indices;
    std::map<std::string, Accessor> attributes;
};

DracoMesh decode_draco(const Document& document, const Json& primitive, const Json& packed);

}  // namespace hoarfrost::inline assets::gltf
