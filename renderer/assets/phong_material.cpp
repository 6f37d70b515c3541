#include "assets/phong_material.h"

#include <algorithm>
#include <set>
#include <span>

#include "assets/checks.h"
#include "core/color.h"
#include "core/log.h"

namespace hoarfrost::inline assets {
namespace {

constexpr int alpha_channel = 3;

TextureSlot slot_for(const PhongMap& map, std::shared_ptr<const Texture> texture) {
    TextureSlot slot{
        .texture = std::move(texture), .uv_set = std::max(map.uv_set, 0), .wrap_u = map.wrap_u, .wrap_v = map.wrap_v};
    if (in_range(map.offset) && in_range(map.scale)) {
        slot.set_transform({map.offset.x, 1 - map.scale.y - map.offset.y}, 0, map.scale);
    }
    return slot;
}

void bring_into_range(Material& material) {
    if (!in_range(material.color) || !in_range(material.emission) || !in_range(material.normal_scale) ||
        !in_range(vec4(material.opacity, material.metallic, material.roughness, material.specular))) {
        refuse("it has a value that is not finite");
    }
    material.color = glm::clamp(material.color, 0.0f, 1.0f);
    material.emission = glm::max(material.emission, 0.0f);
    for (float* value : {&material.opacity, &material.metallic, &material.roughness, &material.specular}) {
        *value = std::clamp(*value, 0.0f, 1.0f);
    }
}

UvSources convert(const PhongMaterial& source, const OpenTexture& open, Material& material) {
    material = source.values;
    bring_into_range(material);
    std::vector<TextureSlot*> slots;
    const auto bind = [&](MapUse use, TextureSlot& slot, TextureRole role) {
        const auto map = source.maps.find(use);
        if (map == source.maps.end()) return false;
        slot = slot_for(map->second, open(map->second, role));
        slots.push_back(&slot);
        return true;
    };
    // In these formats a map replaces its value, where in glTF it multiplies it.
    if (bind(MapUse::color, material.color_texture, TextureRole::color)) material.color = vec3(1);
    if (bind(MapUse::metallic, material.metallic_texture, TextureRole::data)) material.metallic = 1;
    if (bind(MapUse::specular, material.specular_texture, TextureRole::data)) material.specular = 1;
    if (bind(MapUse::roughness, material.roughness_texture, TextureRole::data)) {
        material.roughness = 1;
    } else if (bind(MapUse::glossiness, material.roughness_texture, TextureRole::data)) {
        material.roughness = 1;
        material.glossiness = true;
    }
    if (bind(MapUse::emission, material.emission_texture, TextureRole::color)) {
        material.emission = vec3(std::max(1.0f, max_component(material.emission)));
    }
    bind(MapUse::normal, material.normal_texture, TextureRole::data);
    if (source.maps.contains(MapUse::opacity)) {
        const bool shared =
            material.color_texture && source.maps.at(MapUse::color).name == source.maps.at(MapUse::opacity).name;
        if (!shared) bind(MapUse::opacity, material.opacity_texture, TextureRole::data);
        material.opacity = 1;
        material.alpha_mode = AlphaMode::blend;
    }
    return fit_uv_sets(slots);
}

// Nearly all clear or solid, with some of each. Any other alpha is more likely a smoothness map or a mask.
bool is_cut_out(const Texture& texture) {
    const std::span texels(texture.texels.data(), static_cast<size_t>(texture.width) * texture.height);
    const auto clear = std::ranges::count_if(texels, [](uint32_t texel) { return texel >> 24 < 8; });
    const auto solid = std::ranges::count_if(texels, [](uint32_t texel) { return texel >> 24 > 247; });
    return clear > 0 && solid > 0 && 4 * (clear + solid) > 3 * std::ssize(texels);
}

// The mean of a height map is grey, where that of a normal map is blue.
bool is_grey(const Texture& texture) {
    if (texture.texels.empty()) return false;
    const auto mean = [&](int channel) { return static_cast<int>(texture.texels.back() >> 8 * channel & 255); };
    return mean(2) - std::max(mean(0), mean(1)) < 32 && std::abs(mean(0) - mean(2)) < 64;
}

}  // namespace

float roughness_from_exponent(float exponent) { return std::pow(2 / (std::max(exponent, 0.0f) + 2), 0.25f); }

float roughness_from_blender(float exponent, float top) {
    return 1 - std::sqrt(std::clamp(exponent / top, 0.0f, 1.0f));
}

PhongMaterial placeholder_for(const PhongMaterial& material) {
    PhongMaterial neutral{.is_placeholder = true};
    neutral.values.name = material.values.name;
    return neutral;
}

int PhongMaterials::add(const std::string& name, const std::function<PhongMaterial()>& read) {
    naming_errors(fmt::format("material '{}'", name), [&] {
        const PhongMaterial source = read();
        added_.push_back({convert(source, open_, model_.materials.emplace_back()), source.is_placeholder,
                          source.maps.contains(MapUse::color) ? source.maps.at(MapUse::color).name : ""});
    });
    return static_cast<int>(added_.size()) - 1;
}

void PhongMaterials::fit(Primitive& primitive) {
    const Added& added = added_[primitive.material];
    refuse_udim_tiles(primitive, added.color_map);
    // Beside a colour map, vertex colours are masks for a game's shader, or a scanner's second copy of the map.
    // A set that is all black was never painted.
    float brightest = 0;
    for (const vec4& color : primitive.colors) brightest = std::max(brightest, max_component(vec3(color)));
    if (!added.color_map.empty() || brightest == 0) primitive.colors = VertexArray<vec4>();
    // These formats store the colours that a screen shows, some as bytes.
    for (vec4& color : primitive.colors) {
        color /= brightest > 16 ? 255.0f : 1.0f;
        color = vec4(srgb_to_linear(vec3(color)), 1);
    }
    if (added.is_placeholder && !primitive.colors.empty()) model_.materials[primitive.material].color = vec3(1);
}

// Exporters name only the first tile of a set. The faces on its neighbours would wrap round to that one.
void PhongMaterials::refuse_udim_tiles(const Primitive& primitive, const std::string& map) const {
    const size_t at = map.rfind("1001.");
    if (at == std::string::npos || primitive.uvs[0].empty()) return;
    std::set<float> tiles;
    for (const uvec3 triangle : primitive.triangles) {
        const auto& uvs = primitive.uvs[0];
        const vec2 centre = (uvs[triangle.x] + uvs[triangle.y] + uvs[triangle.z]) / 3.0f;
        const float tile = 1001 + std::floor(centre.x) + 10 * std::floor(1 - centre.y);
        if (!(tile > 1001 && tile <= 1100) || !tiles.insert(tile).second) continue;
        if (!files_.find(file_, std::string(map).replace(at, 4, fmt::to_string(tile)))) continue;
        refuse("'{}' is one of a set of UDIM tiles, which are not supported; bake them to one image", map);
    }
}

void settle_by_content(Material& material, const Path& file) {
    const auto note = [&](const char* what) {
        warn(fmt::format("{}: material '{}' {}", file.string(), material.name, what));
    };
    if (material.opacity == 0) {
        note("has opacity 0, which some exporters write for no transparency; it is rendered opaque");
        material.opacity = 1;
    }
    if (material.opacity < 1) material.alpha_mode = AlphaMode::blend;
    const Texture* color = material.color_texture.texture.get();
    const bool color_has_alpha = color != nullptr && color->has_alpha;
    if (material.opacity_texture && material.opacity_texture.texture->has_alpha) {
        material.opacity_texture.channel = alpha_channel;
    }
    if (material.alpha_mode == AlphaMode::opaque && color_has_alpha && is_cut_out(*color)) {
        material.alpha_mode = AlphaMode::mask;
    }
    if (!color_has_alpha && !material.opacity_texture && material.opacity == 1) material.alpha_mode = AlphaMode::opaque;
    if (material.normal_texture && is_grey(*material.normal_texture.texture)) {
        note("has a height map, which is ignored; bake it to a normal map");
        material.normal_texture = {};
    }
}

}  // namespace hoarfrost::inline assets
