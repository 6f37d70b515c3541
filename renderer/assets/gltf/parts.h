#pragma once

#include "assets/gltf/document.h"
#include "assets/image_store.h"
#include "assets/postprocess.h"

// The steps of load_gltf, in the order that they run.
namespace hoarfrost::inline assets::gltf {

// How the file's numbers relate to the model's.
struct Places {
    std::vector<int> nodes;            // ours, for each of the file's
    std::vector<int> lights, cameras;  // the file's, for each of ours
};

// Fills the nodes, skins, cameras and lights.
Places read_hierarchy(const Document& document, Model& model);

// Fills the materials and variants. Only materials that the nodes' meshes use are given their textures,
// and none without a store.
std::vector<UvSources> read_materials(const Document& document, ImageStore* textures, Model& model);

void read_animations(const Document& document, const Places& places, Model& model);

// Fills the meshes that nodes use.
void read_meshes(const Document& document, const std::vector<UvSources>& uv_sources, Model& model);

// The numbers of the meshes that nodes use, each once.
std::vector<int> used_meshes(const Model& model);

// The primitive's material in each variant. All are in range, or -1 for none.
std::vector<int> variant_materials(const Document& document, const Json& primitive, size_t variants);

// All that a clip can move. A material keeps the textures that it has.
void read_material_values(const Json& source, Material& material);
void read_light(const Json& source, ModelLight& light);
void read_camera(const Json& source, ModelCamera& camera);

inline const Json& lights_of(const Document& document) {
    return list(extension(document.root, "KHR_lights_punctual"), "lights");
}

}  // namespace hoarfrost::inline assets::gltf
