#include <algorithm>

#include "assets/checks.h"
#include "assets/fbx/parts.h"
#include "core/text.h"

namespace hoarfrost::inline assets::fbx {
namespace {

// Maya's and 3ds Max's physically based materials keep their values in groups, beside a rough Phong stand-in.
std::optional<vec3> physical(const Object& material, std::initializer_list<const char*> names) {
    for (const std::string group : {"3dsMax|main|", "3dsMax|Parameters|", "Maya|"}) {
        for (const char* name : names) {
            if (material.sets(group + name)) return material.vector(group + name, dvec3(0));
        }
    }
    return std::nullopt;
}

vec3 emission_weight(const Object& source) {
    return physical(source, {"emission", "emission_weight", "emissive_intensity"}).value_or(vec3(1));
}

// 3ds Max has a switch beside each map, and so has Maya's Stingray material.
bool is_switched_on(const Object& source, std::string_view property) {
    constexpr std::string_view stingray = "Maya|TEX_";
    const std::string name(property);
    return source.number(name.starts_with(stingray) ? "Maya|use_" + name.substr(stingray.size()) : name + "_on", 1) !=
           0;
}

void read_physical_values(const Object& source, Material& values) {
    const std::optional<vec3> metallic = physical(source, {"metalness", "metallic", "base_metalness"});
    const std::optional<vec3> roughness =
        physical(source, {"roughness", "glossiness", "specularRoughness", "specular_roughness"});
    if (!metallic && !roughness) return;
    values.color = physical(source, {"baseColor", "base_color"}).value_or(values.color) *
                   physical(source, {"base", "base_weight"}).value_or(vec3(1));
    if (const std::optional<vec3> glow =
            physical(source, {"emissionColor", "emit_color", "emission_color", "emissive"})) {
        values.emission = *glow * emission_weight(source);
    }
    values.metallic = metallic.value_or(vec3(0)).x;
    values.specular = 1;
    values.roughness = roughness.value_or(vec3(values.roughness)).x;
    values.glossiness = physical(source, {"useGlossiness", "roughness_inv"}) == vec3(1);
}

// Blender puts its physically based values into Phong's fields, each by a rule of its own.
void read_blender_values(const Object& source, Material& values) {
    values.roughness = roughness_from_blender(static_cast<float>(source.number("ShininessExponent", 25)), 100);
    values.metallic = source.sets("ReflectionFactor") ? static_cast<float>(source.number("ReflectionFactor", 0)) : 0;
    values.specular = 4 * static_cast<float>(source.number("SpecularFactor", 1));
    if (const double bump = source.number("BumpFactor", 0); bump > 0) values.normal_scale = static_cast<float>(bump);
}

void read_phong_values(const Object& source, Material& values) {
    const bool is_matte = lower_case(std::string(source["ShadingModel"].text())) == "lambert";
    const double exponent = source.number("ShininessExponent", source.number("Shininess", 0));
    values.roughness = roughness_from_exponent(is_matte ? 0 : static_cast<float>(exponent));
    values.specular = is_matte ? 0 : 2 * max_component(vec3(source.vector("SpecularColor", dvec3(0))));
    read_physical_values(source, values);
}

// Maya leaves out a black transparent colour, and writes a factor of 1 beside it.
double opacity_of(const Object& source) {
    if (source.sets("Opacity")) return source.number("Opacity", 1);
    const double factor = source.number("TransparencyFactor", source.sets("TransparentColor") ? 1 : 0);
    if (!source.sets("TransparentColor")) return factor < 1 ? 1 - factor : 1;
    return 1 - factor * glm::dot(source.vector("TransparentColor", dvec3(0)), dvec3(1 / 3.0));
}

// What a texture is for, by the last part of the name of the property that it is connected to.
std::optional<MapUse> use_of(std::string_view property, bool by_blender) {
    using enum MapUse;
    static const std::vector<std::pair<MapUse, std::vector<std::string_view>>> uses{
        {color, {"diffusecolor", "basecolor", "basecolormap", "base_color_map", "tex_color_map"}},
        {opacity, {"transparentcolor", "transparencyfactor", "opacity_map", "cutout_map", "alphamap"}},
        {metallic, {"metalness", "metalnessmap", "metalness_map", "base_metalness_map", "tex_metallic_map"}},
        {roughness,
         {"specularroughness", "glossiness_map", "roughnessmap", "roughness_map", "specular_roughness_map",
          "tex_roughness_map"}},
        {glossiness, {"shininessexponent"}},
        {specular, {"specularcolor", "specularfactor", "specular_map"}},
        {emission,
         {"emissivecolor", "emissivefactor", "emissioncolor", "emissionmap", "emit_color_map", "emission_color_map",
          "tex_emissive_map"}},
        {normal, {"normalmap", "bump", "normalcamera", "norm_map", "bump_map", "tex_normal_map"}}};
    if (by_blender && property == "ShininessExponent") return roughness;
    if (by_blender && property == "ReflectionFactor") return metallic;
    const std::string name = lower_case(std::string(property.substr(property.rfind('|') + 1)));
    for (const auto& [use, names] : uses) {
        if (std::ranges::contains(names, name)) return use;
    }
    return std::nullopt;
}

std::string file_name_of(const Object& image) {
    for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
        if (!image[key].text().empty()) return std::string(image[key].text());
    }
    return {};
}

// A layered texture or a shader graph stands for the first image in it.
const Object* first_image(const Object& texture) {
    constexpr size_t most_visits = 256;
    std::vector<const Object*> pending{&texture};
    for (size_t i = 0; i < std::min(pending.size(), most_visits); ++i) {
        if (!file_name_of(*pending[i]).empty() && !file_name_of(*pending[i]).ends_with(".osl")) return pending[i];
        for (const Object::Link& link : pending[i]->inputs) {
            if (link.object->is("Texture") && pending.size() < most_visits) pending.push_back(link.object);
        }
    }
    return nullptr;
}

PhongMap read_map(const Object& texture, const Object& geometry) {
    const auto pair = [&](const char* property, const char* old_record, double otherwise) {
        const Record& old = texture[old_record];
        const dvec3 stored = old ? dvec3(old.real(0), old.real(1), 0) : dvec3(otherwise);
        return vec2(texture.sets(property) ? texture.vector(property, stored) : stored);
    };
    const auto wrap = [&](const char* property) {
        return texture.number(property, 0) == 0 ? Wrap::repeat : Wrap::clamp;
    };
    PhongMap map{.name = file_name_of(texture),
                 .offset = pair("Translation", "ModelUVTranslation", 0),
                 .scale = pair("Scaling", "ModelUVScaling", 1),
                 .wrap_u = wrap("WrapModeU"),
                 .wrap_v = wrap("WrapModeV")};
    int set = 0;
    for (const Record& layer : geometry.record->children) {
        if (layer.name != "LayerElementUV") continue;
        if (!texture.text("UVSet").empty() && layer["Name"].text() == texture.text("UVSet")) map.uv_set = set;
        ++set;
    }
    return map;
}

}  // namespace

Materials::Materials(const Document& document, const Path& file, bool own_materials, AssetFiles& files,
                     ImageStore& images, Model& model)
    : list(model, file, files, std::bind_front(&Materials::open, this)),
      file_(file),
      images_(images),
      own_materials_(own_materials),
      by_blender_(document.file.root["FBXHeaderExtension"]["Creator"].text().starts_with("Blender")),
      is_binary_(document.file.is_binary) {
    // An image that several textures share is embedded once.
    for (const Object& video : document.objects) {
        if (!video.is("Video") || video["Content"].text().empty()) continue;
        embedded_.emplace(file_name_of(video), &video["Content"]);
        for (const Object::Link& user : video.outputs) embedded_.emplace(file_name_of(*user.object), &video["Content"]);
    }
}

int Materials::index_of(const Object* material, const Object& geometry) {
    const auto [entry, is_new] = indices_.try_emplace(material);
    if (!is_new) return entry->second;
    return entry->second = list.add(material != nullptr ? material->name : "", [&] {
        if (material == nullptr) return PhongMaterial{.is_placeholder = true};
        const PhongMaterial described = describe(*material, geometry);
        return own_materials_ ? described : placeholder_for(described);
    });
}

PhongMaterial Materials::describe(const Object& source, const Object& geometry) const {
    PhongMaterial material;
    Material& values = material.values;
    values.name = source.name;
    values.color = source.vector("DiffuseColor", values.color) * source.number("DiffuseFactor", 1);
    values.emission = source.vector("EmissiveColor", dvec3(0)) * source.number("EmissiveFactor", 1);
    values.opacity = static_cast<float>(opacity_of(source));
    (by_blender_ ? read_blender_values : read_phong_values)(source, values);
    for (const auto& [input, property] : source.inputs) {
        const std::optional<MapUse> use = use_of(property, by_blender_);
        const Object* image =
            use && (input->is("Texture") || input->is("LayeredTexture")) ? first_image(*input) : nullptr;
        if (image == nullptr || !is_switched_on(source, property)) continue;
        if (use == MapUse::emission && emission_weight(source) == vec3(0)) continue;
        // A physically based map wins over its stand-in, and a normal map over a bump map.
        const bool wins = property.contains('|') || property == "NormalMap";
        if (wins || !material.maps.contains(*use)) material.maps[*use] = read_map(*image, geometry);
    }
    return material;
}

std::shared_ptr<const Texture> Materials::open(const PhongMap& map, TextureRole role) {
    const auto embedded = embedded_.find(map.name);
    if (embedded == embedded_.end()) return images_.named(map.name, role, file_);
    std::string bytes;
    for (const Value& part : embedded->second->values)
        bytes += is_binary_ ? std::string(part.bytes) : base64_decoded(part.bytes);
    return images_.from_memory(bytes, fmt::format("embedded image {}", map.name), role, file_);
}

}  // namespace hoarfrost::inline assets::fbx
