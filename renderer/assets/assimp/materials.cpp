#include "assets/assimp/materials.h"

namespace hoarfrost::inline assets::assimp {
namespace {

std::optional<float> number(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
    float value = 0;
    return source.Get(key, type, index, value) == AI_SUCCESS ? std::optional(value) : std::nullopt;
}

std::optional<vec3> color(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
    aiColor3D value;
    if (source.Get(key, type, index, value) != AI_SUCCESS) return std::nullopt;
    return vec3(value.r, value.g, value.b);
}

Wrap wrap_of(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
    int mode = aiTextureMapMode_Wrap;
    source.Get(key, type, index, mode);
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

// The first map given for a use is the one kept.
void add_map(const aiMaterial& source, aiTextureType type, MapUse use, PhongMaterial& material) {
    aiString name;
    if (source.Get(AI_MATKEY_TEXTURE(type, 0), name) != AI_SUCCESS || name.length == 0) return;
    PhongMap map{.name = name.C_Str(),
                 .wrap_u = wrap_of(source, AI_MATKEY_MAPPINGMODE_U(type, 0)),
                 .wrap_v = wrap_of(source, AI_MATKEY_MAPPINGMODE_V(type, 0))};
    source.Get(AI_MATKEY_UVWSRC(type, 0), map.uv_set);
    aiUVTransform transform;
    source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    map.offset = {transform.mTranslation.x, transform.mTranslation.y};
    map.scale = {transform.mScaling.x, transform.mScaling.y};
    material.maps.emplace(use, map);
}

}  // namespace

PhongMaterial describe(const aiMaterial& source) {
    PhongMaterial material;
    for (const auto& [type, use] :
         std::initializer_list<std::pair<aiTextureType, MapUse>>{{aiTextureType_BASE_COLOR, MapUse::color},
                                                                 {aiTextureType_DIFFUSE, MapUse::color},
                                                                 {aiTextureType_OPACITY, MapUse::opacity},
                                                                 {aiTextureType_METALNESS, MapUse::metallic},
                                                                 {aiTextureType_DIFFUSE_ROUGHNESS, MapUse::roughness},
                                                                 {aiTextureType_SHININESS, MapUse::glossiness},
                                                                 {aiTextureType_SPECULAR, MapUse::specular},
                                                                 {aiTextureType_EMISSION_COLOR, MapUse::emission},
                                                                 {aiTextureType_EMISSIVE, MapUse::emission},
                                                                 {aiTextureType_NORMAL_CAMERA, MapUse::normal},
                                                                 {aiTextureType_NORMALS, MapUse::normal},
                                                                 {aiTextureType_HEIGHT, MapUse::normal}}) {
        add_map(source, type, use, material);
    }
    Material& values = material.values;
    aiString name;
    const bool named = source.Get(AI_MATKEY_NAME, name) == AI_SUCCESS;
    const std::optional<vec3> diffuse = color(source, AI_MATKEY_COLOR_DIFFUSE);
    material.is_placeholder = named ? name == aiString(AI_DEFAULT_MATERIAL_NAME) : diffuse.value_or(vec3(1)) == vec3(1);
    if (material.is_placeholder) return material;

    values.name = name.C_Str();
    values.color = color(source, AI_MATKEY_BASE_COLOR).value_or(diffuse.value_or(values.color));
    values.emission = color(source, AI_MATKEY_COLOR_EMISSIVE).value_or(vec3(0));
    values.opacity = number(source, AI_MATKEY_OPACITY).value_or(1);
    values.roughness = roughness_from_exponent(number(source, AI_MATKEY_SHININESS).value_or(0));
    values.specular = 2 * max_component(color(source, AI_MATKEY_COLOR_SPECULAR).value_or(vec3(0)));
    return material;
}

}  // namespace hoarfrost::inline assets::assimp
