#pragma once

#include "assets/gltf/document.h"

namespace hoarfrost::inline assets::gltf {

// The bytes of a buffer view that has KHR_meshopt_compression or EXT_meshopt_compression.
std::string decode_meshopt(const Document& document, const Json& packed, const std::vector<std::string_view>& buffers);

}  // namespace hoarfrost::inline assets::gltf
