#pragma once

#include "assets/finish.h"
#include "assets/gltf/document.h"
#include "assets/image_store.h"

// The steps of load_gltf, in the order that they run.
namespace hoarfrost::gltf {

// Fills the nodes, skins, clips, cameras and lights.
void read_hierarchy(const Document& document, Model& model);

// Fills the materials and variants. Only materials that the nodes' meshes use are given their textures,
// and none without a store.
std::vector<UvSources> read_materials(const Document& document, ImageStore* textures, Model& model);

// Fills the meshes that nodes use.
void read_meshes(const Document& document, const std::vector<UvSources>& uv_sources, Model& model);

// The numbers of the meshes that nodes use, each once.
std::vector<int> used_meshes(const Model& model);

// The primitive's material in each variant. All are in range, or -1 for none.
std::vector<int> variant_materials(const Document& document, const tinygltf::Primitive& primitive, size_t variants);

}  // namespace hoarfrost::gltf
