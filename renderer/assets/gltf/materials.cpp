#include <set>

#include "assets/gltf/parts.h"
#include "assets/gltf/values.h"

namespace hoarfrost::gltf {
namespace {

enum Component { red, green, blue, alpha };

template <class Number>
Number unit(Number value) {
    return glm::clamp(value, 0.0f, 1.0f);
}

template <class Number>
Number positive(Number value) {
    return glm::clamp(value, 0.0f, max_coordinate);
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

// The core's typed texture references, in the untyped form that extensions use.
template <class Info>
Value as_value(const Info& info) {
    if (info.index == -1) return {};
    return Value(Value::Object{
        {"index", Value(info.index)}, {"texCoord", Value(info.texCoord)}, {"extensions", Value(info.extensions)}});
}

class MaterialReader {
public:
    // Without a store, textures are left out.
    MaterialReader(const Document& document, ImageStore* textures, Material& material)
        : document_(document), textures_(textures), material_(material) {}

    UvSources read(const tinygltf::Material& source) {
        read_core(source);
        const Value& glossy = member(source.extensions, "KHR_materials_pbrSpecularGlossiness");
        if (glossy.IsObject()) {
            read_specular_glossiness(glossy);
        } else {
            read_metallic_roughness(source.pbrMetallicRoughness);
            read_specular(source.extensions);
        }
        read_glass(source.extensions);
        read_coats(source.extensions);
        return fit_uv_sets(bound_);
    }

private:
    std::shared_ptr<const Texture> image_of(const tinygltf::Texture& texture, TextureRole role) {
        const int webp = integer(member(member(texture.extensions, "EXT_texture_webp"), "source"));
        const int index = webp >= 0 ? webp : texture.source;
        if (index == -1) refuse("a texture has no PNG, JPEG or WebP image");
        const ImageSource& image = item(document_.images, index, "image");
        if (!image.uri.empty()) return textures_->named(image.uri, role, document_.file);
        return textures_->from_memory(image.bytes, fmt::format("embedded image {}{}", index, image.extension), role,
                                      document_.file);
    }

    void bind(TextureSlot& slot, const Value& info, TextureRole role, int channel = red) {
        if (textures_ == nullptr || !info.IsObject()) return;
        const tinygltf::Texture& texture = item(document_.root.textures, integer(member(info, "index")), "texture");
        if (texture.source == -1 && texture.extensions.empty()) return;
        slot.texture = image_of(texture, role);
        slot.channel = channel;
        if (texture.sampler != -1) {
            const tinygltf::Sampler& sampler = item(document_.root.samplers, texture.sampler, "sampler");
            slot.wrap_u = wrap_of(sampler.wrapS);
            slot.wrap_v = wrap_of(sampler.wrapT);
            if (sampler.magFilter != -1) slot.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
        }
        const Value& transform = member(member(info, "extensions"), "KHR_texture_transform");
        slot.set_transform(numbers(member(transform, "offset"), vec2(0)), number(member(transform, "rotation"), 0),
                           numbers(member(transform, "scale"), vec2(1)));
        slot.uv_set = std::max(0, integer(member(transform, "texCoord"), integer(member(info, "texCoord"), 0)));
        bound_.push_back(&slot);
    }

    void set_color(vec4 color) {
        material_.color = unit(vec3(color));
        material_.opacity = unit(color.a);
    }

    void read_core(const tinygltf::Material& source) {
        material_.name = source.name;
        material_.double_sided = source.doubleSided;
        if (source.alphaMode == "MASK") material_.alpha_mode = AlphaMode::mask;
        if (source.alphaMode == "BLEND") material_.alpha_mode = AlphaMode::blend;
        material_.alpha_cutoff = positive(to_float(source.alphaCutoff));
        material_.unlit = source.extensions.contains("KHR_materials_unlit");
        const Value& strength =
            member(member(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength");
        material_.emission = positive(numbers(source.emissiveFactor, vec3(0)) * number(strength, 1));
        bind(material_.emission_texture, as_value(source.emissiveTexture), TextureRole::color);
        material_.normal_scale = to_float(source.normalTexture.scale);
        bind(material_.normal_texture, as_value(source.normalTexture), TextureRole::data);
    }

    void read_metallic_roughness(const tinygltf::PbrMetallicRoughness& source) {
        set_color(numbers(source.baseColorFactor, vec4(1)));
        material_.metallic = unit(to_float(source.metallicFactor));
        material_.roughness = unit(to_float(source.roughnessFactor));
        bind(material_.color_texture, as_value(source.baseColorTexture), TextureRole::color);
        bind(material_.metallic_texture, as_value(source.metallicRoughnessTexture), TextureRole::data, blue);
        bind(material_.roughness_texture, as_value(source.metallicRoughnessTexture), TextureRole::data, green);
    }

    void read_specular_glossiness(const Value& source) {
        set_color(numbers(member(source, "diffuseFactor"), vec4(1)));
        material_.ior = 0;
        material_.specular_color = unit(numbers(member(source, "specularFactor"), vec3(1)));
        material_.glossiness = true;
        material_.roughness = unit(number(member(source, "glossinessFactor"), 1));
        bind(material_.color_texture, member(source, "diffuseTexture"), TextureRole::color);
        bind(material_.specular_color_texture, member(source, "specularGlossinessTexture"), TextureRole::color);
        bind(material_.roughness_texture, member(source, "specularGlossinessTexture"), TextureRole::color, alpha);
    }

    void read_specular(const tinygltf::ExtensionMap& extensions) {
        const float ior = number(member(member(extensions, "KHR_materials_ior"), "ior"), 1.5f);
        material_.ior = ior == 0 ? 0 : std::clamp(ior, 1.0f, 1000.0f);
        const Value& specular = member(extensions, "KHR_materials_specular");
        material_.specular = unit(number(member(specular, "specularFactor"), 1));
        material_.specular_color = positive(numbers(member(specular, "specularColorFactor"), vec3(1)));
        bind(material_.specular_texture, member(specular, "specularTexture"), TextureRole::data, alpha);
        bind(material_.specular_color_texture, member(specular, "specularColorTexture"), TextureRole::color);
    }

    void read_glass(const tinygltf::ExtensionMap& extensions) {
        const Value& transmission = member(extensions, "KHR_materials_transmission");
        material_.transmission = unit(number(member(transmission, "transmissionFactor"), 0));
        bind(material_.transmission_texture, member(transmission, "transmissionTexture"), TextureRole::data);
        const Value& volume = member(extensions, "KHR_materials_volume");
        material_.solid = number(member(volume, "thicknessFactor"), 0) > 0;
        material_.attenuation_color = unit(numbers(member(volume, "attenuationColor"), vec3(1)));
        const float distance = number(member(volume, "attenuationDistance"), 0);
        if (distance > 0) material_.attenuation_distance = distance;
    }

    void read_coats(const tinygltf::ExtensionMap& extensions) {
        const Value& coat = member(extensions, "KHR_materials_clearcoat");
        material_.clearcoat = unit(number(member(coat, "clearcoatFactor"), 0));
        material_.clearcoat_roughness = unit(number(member(coat, "clearcoatRoughnessFactor"), 0));
        material_.clearcoat_normal_scale = number(member(member(coat, "clearcoatNormalTexture"), "scale"), 1);
        bind(material_.clearcoat_texture, member(coat, "clearcoatTexture"), TextureRole::data);
        bind(material_.clearcoat_roughness_texture, member(coat, "clearcoatRoughnessTexture"), TextureRole::data,
             green);
        bind(material_.clearcoat_normal_texture, member(coat, "clearcoatNormalTexture"), TextureRole::data);
        const Value& sheen = member(extensions, "KHR_materials_sheen");
        material_.sheen_color = unit(numbers(member(sheen, "sheenColorFactor"), vec3(0)));
        material_.sheen_roughness = unit(number(member(sheen, "sheenRoughnessFactor"), 0));
        bind(material_.sheen_color_texture, member(sheen, "sheenColorTexture"), TextureRole::color);
        bind(material_.sheen_roughness_texture, member(sheen, "sheenRoughnessTexture"), TextureRole::color, alpha);
    }

    const Document& document_;
    ImageStore* textures_;
    Material& material_;
    std::vector<TextureSlot*> bound_;
};

}  // namespace

std::vector<int> variant_materials(const Document& document, const tinygltf::Primitive& primitive, size_t variants) {
    if (primitive.material != -1) item(document.root.materials, primitive.material, "material");
    const auto& mappings = elements(member(member(primitive.extensions, "KHR_materials_variants"), "mappings"));
    if (mappings.empty()) return {};
    document.charge(variants, sizeof(int));
    std::vector<int> materials(variants, primitive.material);
    for (const Value& mapping : mappings) {
        const int material = integer(member(mapping, "material"));
        item(document.root.materials, material, "material");
        for (const Value& variant : elements(member(mapping, "variants"))) {
            item(materials, integer(variant), "variant") = material;
        }
    }
    return materials;
}

std::vector<UvSources> read_materials(const Document& document, ImageStore* textures, Model& model) {
    const tinygltf::Model& root = document.root;
    for (const Value& variant : elements(member(member(root.extensions, "KHR_materials_variants"), "variants"))) {
        model.variants.push_back(text(member(variant, "name")));
    }
    std::set<int> used;
    for (const int mesh : used_meshes(model)) {
        for (const tinygltf::Primitive& primitive : root.meshes[mesh].primitives) {
            used.insert(primitive.material);
            for (const int material : variant_materials(document, primitive, model.variants.size()))
                used.insert(material);
        }
    }
    std::vector<UvSources> uv_sources;
    for (const tinygltf::Material& source : root.materials) {
        const int index = static_cast<int>(uv_sources.size());
        MaterialReader reader(document, used.contains(index) ? textures : nullptr, model.materials.emplace_back());
        uv_sources.push_back(naming_errors(fmt::format("material {}", index), [&] { return reader.read(source); }));
    }
    return uv_sources;
}

}  // namespace hoarfrost::gltf
