#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "assets/asset_files.h"
#include "assets/finish.h"
#include "assets/library.h"

struct aiMaterial;

namespace hoarfrost::imported {

// Placed as the older formats place it: V runs up from the bottom left corner.
struct ClassicMap {
    std::string name;
    Path named_in;  // the MTL file; empty for the model itself
    vec2 offset{0};
    vec2 scale{1};
    int uv_set = 0;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
};

enum class MapUse { color, opacity, metallic, roughness, glossiness, specular, emission, normal };

// What an FBX, MTL or DAE file says of a material, in glTF's terms where it has a value.
struct ClassicMaterial {
    Material values = neutral_material();
    bool is_placeholder = false;  // the file has no material here
    std::map<MapUse, ClassicMap> maps;
};

// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
float roughness_from_exponent(float exponent);

// Blender writes (1 - roughness)^2 times `top` as the exponent.
float roughness_from_blender(float exponent, float top);

ClassicMaterial describe(const aiMaterial& source, bool blender_fbx);

// The materials of the MTL files that an OBJ names. Assimp's own reader drops texture options and misreads Kd and Tr.
// Nothing if it names none.
std::optional<std::map<std::string, ClassicMaterial>> read_material_libraries(std::string_view obj, const Path& file,
                                                                              AssetFiles& files);

using OpenTexture = std::function<std::shared_ptr<const Texture>(const ClassicMap&, TextureRole)>;

UvSources convert(const ClassicMaterial& source, const OpenTexture& open, Material& material);

// Once the textures are decoded: decides what these formats leave to the images' content.
void settle_by_content(Material& material, const Path& file);

}  // namespace hoarfrost::imported
