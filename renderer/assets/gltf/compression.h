#pragma once

#include <map>

#include "assets/gltf/accessor.h"

namespace hoarfrost::gltf {

// The bytes of a buffer view that has EXT_meshopt_compression.
std::string decode_meshopt(const Document& document, const tinygltf::Value& extension,
                           const std::vector<std::string_view>& buffers);

struct DracoMesh {
    std::vector<uint32_t> indices;
    std::map<std::string, Accessor> attributes;
};

DracoMesh decode_draco(const Document& document, const tinygltf::Primitive& primitive,
                       const tinygltf::Value& extension);

}  // namespace hoarfrost::gltf
