#include "world/shading/materials.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace hoarfrost::inline world {

TextureSlot texture_slot(const TextureSpec& spec, TextureRole role, double frame, AssetLibrary& assets) {
    TextureSlot slot{.texture = assets.texture(spec.image.value_or(Path()), role),
                     .uv_set = spec.uv_set,
                     .wrap_u = spec.wrap,
                     .wrap_v = spec.wrap,
                     .nearest = spec.nearest,
                     .projection = spec.projection,
                     .sharpness = spec.sharpness};
    const vec2 scale = spec.scale.at(frame), offset = spec.offset.at(frame);
    const bool on_uvs = spec.projection == Projection::uv;
    slot.set_transform(on_uvs ? offset : vec2(0), glm::radians(spec.rotation.at(frame)), on_uvs ? scale : vec2(1));
    slot.projection_scale = {scale, spec.scale_z.given ? spec.scale_z.at(frame) : scale.x};
    slot.projection_offset = {offset, spec.offset_z.at(frame)};
    return slot;
}

Material with_overrides(Material material, const MaterialSpec& spec, double frame, AssetLibrary& assets) {
    const auto set = [&](float& target, const Animated<float>& value) {
        if (value.given) target = value.at(frame);
    };
    const auto set_color = [&](vec3& target, const Animated<Color>& value) {
        if (value.given) target = value.at(frame).rgb;
    };
    // A texture multiplies its factor, which is 1 unless the spec goes on to give it.
    const auto set_texture = [&](TextureSlot& slot, auto& factor, const std::optional<TextureSpec>& texture,
                                 TextureRole role, std::optional<int> channel = {}) {
        if (!texture) return;
        if (!texture->image) return void(slot.nearest = texture->nearest);
        slot = texture_slot(*texture, role, frame, assets);
        slot.channel = channel.value_or(static_cast<int>(texture->channel.value_or(ColorChannel::red)));
        factor = std::remove_reference_t<decltype(factor)>(1);
    };
    const auto has_image = [](const std::optional<TextureSpec>& texture) { return texture && texture->image; };
    if (material.glossiness &&
        (spec.roughness.given || has_image(spec.roughness_texture) || has_image(spec.metallic_roughness_texture))) {
        material.glossiness = false;
        material.roughness_texture = {};
    }
    set_texture(material.color_texture, material.color, spec.color_texture, TextureRole::color);
    set_texture(material.emission_texture, material.emission, spec.emission_texture, TextureRole::color);
    set_texture(material.normal_texture, material.normal_scale, spec.normal_texture, TextureRole::data);
    set_texture(material.metallic_texture, material.metallic, spec.metallic_roughness_texture, TextureRole::data, 2);
    set_texture(material.roughness_texture, material.roughness, spec.metallic_roughness_texture, TextureRole::data, 1);
    set_texture(material.metallic_texture, material.metallic, spec.metallic_texture, TextureRole::data);
    set_texture(material.roughness_texture, material.roughness, spec.roughness_texture, TextureRole::data);

    set_color(material.color, spec.color);
    set(material.opacity, spec.opacity);
    set(material.alpha_cutoff, spec.alpha_cutoff);
    set(material.metallic, spec.metallic);
    set(material.roughness, spec.roughness);
    set(material.specular, spec.specular);
    set_color(material.specular_color, spec.specular_color);
    set(material.ior, spec.ior);
    set_color(material.emission, spec.emission);
    material.emission *= spec.emission_strength.at(frame);
    set(material.normal_scale, spec.normal_scale);
    set(material.transmission, spec.transmission);
    set_color(material.attenuation_color, spec.attenuation_color);
    if (spec.attenuation_distance.given ||
        (spec.attenuation_color.given && material.attenuation_distance == infinity)) {
        material.attenuation_distance = spec.attenuation_distance.at(frame);
    }
    if (spec.thickness.given) material.solid = spec.thickness.at(frame) > 0;
    set(material.dispersion, spec.dispersion);
    set(material.diffuse_transmission, spec.diffuse_transmission);
    set_color(material.diffuse_transmission_color, spec.diffuse_transmission_color);
    set(material.anisotropy, spec.anisotropy);
    if (spec.anisotropy_rotation.given) material.anisotropy_rotation = glm::radians(spec.anisotropy_rotation.at(frame));
    set(material.iridescence, spec.iridescence);
    set(material.iridescence_ior, spec.iridescence_ior);
    set(material.iridescence_thickness, spec.iridescence_thickness);
    set(material.clearcoat, spec.clearcoat);
    set(material.clearcoat_roughness, spec.clearcoat_roughness);
    set_color(material.sheen_color, spec.sheen_color);
    set(material.sheen_roughness, spec.sheen_roughness);

    if (spec.alpha_cutoff.given) material.alpha_mode = AlphaMode::mask;
    if (spec.may_be_clear() ||
        (has_image(spec.color_texture) && !spec.alpha_cutoff.given && material.color_texture.texture->has_alpha)) {
        material.alpha_mode = AlphaMode::blend;
    }
    material.alpha_mode = spec.alpha_mode.value_or(material.alpha_mode);
    if (spec.normal_format) material.directx_normals = spec.normal_format == NormalFormat::directx;
    material.unlit = spec.unlit.value_or(material.unlit);
    material.double_sided = spec.double_sided.value_or(material.double_sided);
    return material;
}

Attributes attributes_of(const Primitive& primitive) {
    return {!primitive.vertices.normals.empty(),
            !primitive.vertices.tangents.empty(),
            {!primitive.uvs[0].empty(), !primitive.uvs[1].empty()},
            !primitive.colors.empty(),
            !primitive.colors.empty()};
}

void scale_uvs(Material& material, vec2 scale) {
    for (TextureSlot* slot : material.slots()) {
        slot->u_row *= vec3(scale, 1);
        slot->v_row *= vec3(scale, 1);
    }
}

void number_media(FrameData& data) {
    data.media.assign(1, {});
    for (Surface& surface : data.surfaces) {
        const Material& material = surface.material;
        if (!material.solid || material.transmission + material.diffuse_transmission == 0) continue;
        const Medium own{glm::log2(glm::max(material.attenuation_color, 1e-30f)) / material.attenuation_distance,
                         std::max(material.ior, 1.0f)};
        const auto apart = [&](const Medium& other) {
            return glm::distance(other.log_color, own.log_color) + std::abs(other.ior - own.ior);
        };
        auto nearest = std::ranges::min_element(data.media.begin() + 1, data.media.end(), {}, apart);
        // Past the most that a path can number, the closest stands in.
        if (nearest == data.media.end() || (apart(*nearest) > 0 && data.media.size() < 1U << Medium::bits)) {
            nearest = data.media.insert(data.media.end(), own);
        }
        surface.medium = nearest - data.media.begin();
    }
    data.has_tinted_media =
        std::ranges::any_of(data.media, [](const Medium& medium) { return medium.log_color != vec3(0); });
}

}  // namespace hoarfrost::inline world
