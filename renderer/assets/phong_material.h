#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "assets/asset_files.h"
#include "assets/library.h"
#include "assets/postprocess.h"

namespace hoarfrost::inline assets {

// Placed as the older formats place it: V runs up from the bottom left corner.
struct PhongMap {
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
struct PhongMaterial {
    Material values = neutral_material();
    bool is_placeholder = false;  // the file has no material here
    std::map<MapUse, PhongMap> maps;
};

// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
float roughness_from_exponent(float exponent);

// Blender writes (1 - roughness)^2 times `top` as the exponent.
float roughness_from_blender(float exponent, float top);

// Neutral, but with the material's name.
PhongMaterial placeholder_for(const PhongMaterial& material);

using OpenTexture = std::function<std::shared_ptr<const Texture>(const PhongMap&, TextureRole)>;

// Fills a model's materials.
class PhongMaterials {
public:
    PhongMaterials(Model& model, const Path& file, AssetFiles& files, OpenTexture open)
        : model_(model), file_(file), files_(files), open_(std::move(open)) {}

    // Returns the material's index. Errors are given its name.
    int add(const std::string& name, const std::function<PhongMaterial()>& read);
    const UvSources& uv_sources(int material) const { return added_[material].uv_sources; }

    // Takes a primitive with its colours as the file has them, and settles what depends on both it and its material.
    void fit(Primitive& primitive);

private:
    struct Added {
        UvSources uv_sources;
        bool is_placeholder;
        std::string color_map;
    };

    void refuse_udim_tiles(const Primitive& primitive, const std::string& map) const;

    Model& model_;
    const Path& file_;
    AssetFiles& files_;
    OpenTexture open_;
    std::vector<Added> added_;
};

// Once the textures are decoded: decides what these formats leave to the images' content.
void settle_by_content(Material& material, const Path& file);

}  // namespace hoarfrost::inline assets
