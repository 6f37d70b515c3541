#include <set>

#include "assets/gltf/parts.h"

namespace hoarfrost::inline assets::gltf {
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

enum SamplerCode { nearest_code = 9728, clamp_code = 33071, mirror_code = 33648 };

Wrap wrap_of(int code) { return code == clamp_code ? Wrap::clamp : code == mirror_code ? Wrap::mirror : Wrap::repeat; }

const Json& transform_of(const Json& reference) { return extension(reference, "KHR_texture_transform"); }

// Gives a slot its image, sampler and UV set.
void open_texture(const Document& document, ImageStore& images, const Json& reference, TextureRole role,
                  TextureSlot& slot) {
    const Json& texture = document.entry("textures", integer(member(reference, "index")), "texture");
    int index = integer(member(texture, "source"));
    for (const char* format : {"EXT_texture_avif", "EXT_texture_webp"}) {
        index = integer(member(extension(texture, format), "source"), index);
    }
    if (index == -1 && member(texture, "extensions").empty()) return;
    if (index == -1) refuse("a texture has no PNG, JPEG, WebP or AVIF image");
    const ImageSource& image = item(document.images, index, "image");
    slot.texture = image.uri.empty()
                       ? images.from_memory(image.bytes, fmt::format("embedded image {}{}", index, image.extension),
                                            role, document.file)
                       : images.named(image.uri, role, document.file);
    slot.uv_set =
        std::max(0, integer(member(transform_of(reference), "texCoord"), integer(member(reference, "texCoord"), 0)));
    const int sampler_index = integer(member(texture, "sampler"));
    if (sampler_index == -1) return;
    const Json& sampler = document.entry("samplers", sampler_index, "sampler");
    slot.wrap_u = wrap_of(integer(member(sampler, "wrapS")));
    slot.wrap_v = wrap_of(integer(member(sampler, "wrapT")));
    if (const int filter = integer(member(sampler, "magFilter")); filter != -1) slot.nearest = filter == nearest_code;
}

class MaterialReader {
public:
    using Open = std::function<void(const Json& reference, TextureRole role, TextureSlot& slot)>;

    // Without `open`, slots keep the images that they have.
    MaterialReader(const Json& source, Material& material, Open open)
        : source_(source), material_(material), open_(std::move(open)) {}

    void read() {
        read_core();
        if (const Json& glossy = lobe("pbrSpecularGlossiness"); glossy.is_object()) {
            read_specular_glossiness(glossy);
        } else {
            read_metallic_roughness(member(source_, "pbrMetallicRoughness"));
            read_specular();
        }
        read_anisotropy_and_film();
        read_transmission();
        read_coats();
    }

private:
    const Json& lobe(const std::string& name) const { return extension(source_, "KHR_materials_" + name); }

    void bind(TextureSlot& slot, const Json& reference, TextureRole role, int channel = red) {
        if (!reference.is_object()) return;
        if (open_) open_(reference, role, slot);
        slot.channel = channel;
        const Json& transform = transform_of(reference);
        slot.set_transform(numbers(member(transform, "offset"), vec2(0)), number(member(transform, "rotation"), 0),
                           numbers(member(transform, "scale"), vec2(1)));
    }

    void set_color(vec4 color) {
        material_.color = unit(vec3(color));
        material_.opacity = unit(color.a);
    }

    void read_core() {
        material_.double_sided = flag(member(source_, "doubleSided"));
        const std::string& alpha_mode = text(member(source_, "alphaMode"));
        if (alpha_mode == "MASK") material_.alpha_mode = AlphaMode::mask;
        if (alpha_mode == "BLEND") material_.alpha_mode = AlphaMode::blend;
        material_.alpha_cutoff = positive(number(member(source_, "alphaCutoff"), 0.5f));
        material_.unlit = lobe("unlit").is_object();
        const float strength = number(member(lobe("emissive_strength"), "emissiveStrength"), 1);
        material_.emission = positive(numbers(member(source_, "emissiveFactor"), vec3(0)) * strength);
        bind(material_.emission_texture, member(source_, "emissiveTexture"), TextureRole::color);
        material_.normal_scale = number(member(member(source_, "normalTexture"), "scale"), 1);
        bind(material_.normal_texture, member(source_, "normalTexture"), TextureRole::data);
    }

    void read_metallic_roughness(const Json& source) {
        set_color(numbers(member(source, "baseColorFactor"), vec4(1)));
        material_.metallic = unit(number(member(source, "metallicFactor"), 1));
        material_.roughness = unit(number(member(source, "roughnessFactor"), 1));
        bind(material_.color_texture, member(source, "baseColorTexture"), TextureRole::color);
        bind(material_.metallic_texture, member(source, "metallicRoughnessTexture"), TextureRole::data, blue);
        bind(material_.roughness_texture, member(source, "metallicRoughnessTexture"), TextureRole::data, green);
    }

    void read_specular_glossiness(const Json& source) {
        set_color(numbers(member(source, "diffuseFactor"), vec4(1)));
        material_.ior = 0;
        material_.specular_color = unit(numbers(member(source, "specularFactor"), vec3(1)));
        material_.glossiness = true;
        material_.roughness = unit(number(member(source, "glossinessFactor"), 1));
        bind(material_.color_texture, member(source, "diffuseTexture"), TextureRole::color);
        bind(material_.specular_color_texture, member(source, "specularGlossinessTexture"), TextureRole::color);
        bind(material_.roughness_texture, member(source, "specularGlossinessTexture"), TextureRole::color, alpha);
    }

    void read_specular() {
        const float ior = number(member(lobe("ior"), "ior"), 1.5f);
        material_.ior = ior == 0 ? 0 : std::clamp(ior, 1.0f, 1000.0f);
        const Json& specular = lobe("specular");
        material_.specular = unit(number(member(specular, "specularFactor"), 1));
        material_.specular_color = positive(numbers(member(specular, "specularColorFactor"), vec3(1)));
        bind(material_.specular_texture, member(specular, "specularTexture"), TextureRole::data, alpha);
        bind(material_.specular_color_texture, member(specular, "specularColorTexture"), TextureRole::color);
    }

    void read_anisotropy_and_film() {
        const Json& grain = lobe("anisotropy");
        material_.anisotropy = unit(number(member(grain, "anisotropyStrength"), 0));
        material_.anisotropy_rotation = number(member(grain, "anisotropyRotation"), 0);
        bind(material_.anisotropy_texture, member(grain, "anisotropyTexture"), TextureRole::data);
        const Json& film = lobe("iridescence");
        material_.iridescence = unit(number(member(film, "iridescenceFactor"), 0));
        material_.iridescence_ior = std::clamp(number(member(film, "iridescenceIor"), 1.3f), 1.0f, 1000.0f);
        material_.iridescence_thinnest = positive(number(member(film, "iridescenceThicknessMinimum"), 100));
        material_.iridescence_thickness = positive(number(member(film, "iridescenceThicknessMaximum"), 400));
        bind(material_.iridescence_texture, member(film, "iridescenceTexture"), TextureRole::data);
        bind(material_.iridescence_thickness_texture, member(film, "iridescenceThicknessTexture"), TextureRole::data,
             green);
    }

    void read_transmission() {
        const Json& diffuse = lobe("diffuse_transmission");
        material_.diffuse_transmission = unit(number(member(diffuse, "diffuseTransmissionFactor"), 0));
        material_.diffuse_transmission_color =
            unit(numbers(member(diffuse, "diffuseTransmissionColorFactor"), vec3(1)));
        bind(material_.diffuse_transmission_texture, member(diffuse, "diffuseTransmissionTexture"), TextureRole::data,
             alpha);
        bind(material_.diffuse_transmission_color_texture, member(diffuse, "diffuseTransmissionColorTexture"),
             TextureRole::color);
        material_.dispersion = positive(number(member(lobe("dispersion"), "dispersion"), 0));
        const Json& transmission = lobe("transmission");
        material_.transmission = unit(number(member(transmission, "transmissionFactor"), 0));
        bind(material_.transmission_texture, member(transmission, "transmissionTexture"), TextureRole::data);
        const Json& volume = lobe("volume");
        material_.solid = number(member(volume, "thicknessFactor"), 0) > 0;
        material_.attenuation_color = unit(numbers(member(volume, "attenuationColor"), vec3(1)));
        const float distance = number(member(volume, "attenuationDistance"), 0);
        if (distance > 0) material_.attenuation_distance = distance;
    }

    void read_coats() {
        const Json& coat = lobe("clearcoat");
        material_.clearcoat = unit(number(member(coat, "clearcoatFactor"), 0));
        material_.clearcoat_roughness = unit(number(member(coat, "clearcoatRoughnessFactor"), 0));
        material_.clearcoat_normal_scale = number(member(member(coat, "clearcoatNormalTexture"), "scale"), 1);
        bind(material_.clearcoat_texture, member(coat, "clearcoatTexture"), TextureRole::data);
        bind(material_.clearcoat_roughness_texture, member(coat, "clearcoatRoughnessTexture"), TextureRole::data,
             green);
        bind(material_.clearcoat_normal_texture, member(coat, "clearcoatNormalTexture"), TextureRole::data);
        const Json& sheen = lobe("sheen");
        material_.sheen_color = unit(numbers(member(sheen, "sheenColorFactor"), vec3(0)));
        material_.sheen_roughness = unit(number(member(sheen, "sheenRoughnessFactor"), 0));
        bind(material_.sheen_color_texture, member(sheen, "sheenColorTexture"), TextureRole::color);
        bind(material_.sheen_roughness_texture, member(sheen, "sheenRoughnessTexture"), TextureRole::color, alpha);
    }

    const Json& source_;
    Material& material_;
    Open open_;
};

}  // namespace

void read_material_values(const Json& source, Material& material) { MaterialReader(source, material, {}).read(); }

std::vector<int> variant_materials(const Document& document, const Json& primitive, size_t variants) {
    const int own = integer(member(primitive, "material"));
    if (own != -1) document.entry("materials", own, "material");
    const Json& mappings = list(extension(primitive, "KHR_materials_variants"), "mappings");
    if (mappings.empty()) return {};
    document.charge(variants, sizeof(int));
    std::vector<int> materials(variants, own);
    for (const Json& mapping : mappings) {
        const int material = integer(member(mapping, "material"));
        document.entry("materials", material, "material");
        for (const Json& variant : list(mapping, "variants")) item(materials, integer(variant), "variant") = material;
    }
    return materials;
}

std::vector<UvSources> read_materials(const Document& document, ImageStore* textures, Model& model) {
    for (const Json& variant : list(extension(document.root, "KHR_materials_variants"), "variants")) {
        model.variants.push_back(text(member(variant, "name")));
    }
    std::set<int> used;
    for (const int mesh : used_meshes(model)) {
        for (const Json& primitive : list(document.entry("meshes", mesh, "mesh"), "primitives")) {
            used.insert(integer(member(primitive, "material")));
            for (const int material : variant_materials(document, primitive, model.variants.size()))
                used.insert(material);
        }
    }
    std::vector<UvSources> uv_sources;
    for (const Json& source : list(document.root, "materials")) {
        const int index = static_cast<int>(uv_sources.size());
        std::vector<TextureSlot*> opened;
        const auto open = [&](const Json& reference, TextureRole role, TextureSlot& slot) {
            if (textures != nullptr && used.contains(index)) open_texture(document, *textures, reference, role, slot);
            if (slot) opened.push_back(&slot);
        };
        naming_errors(fmt::format("material {}", index), [&] {
            MaterialReader(source, model.materials.emplace_back(Material{text(member(source, "name"))}), open).read();
            uv_sources.push_back(fit_uv_sets(opened));
        });
    }
    return uv_sources;
}

}  // namespace hoarfrost::inline assets::gltf
