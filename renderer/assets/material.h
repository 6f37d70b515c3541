#pragma once

#include <array>
#include <string>

#include "assets/texture.h"
#include "core/error.h"

namespace hoarfrost::inline assets {

// glTF's material model. Colours are linear, and each texture multiplies its factor.
struct Material {
    std::string name;
    vec3 color{0.8f};
    float opacity = 1;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;
    float metallic = 0;
    float roughness = 0.5f;
    bool glossiness = false;  // `roughness` times its texture is one minus the roughness
    float specular = 1;
    vec3 specular_color{1};
    float ior = 1.5f;  // 0 makes specular_color the reflectance itself, as specular-glossiness needs
    vec3 emission{0};
    float normal_scale = 1;
    bool directx_normals = false;
    float transmission = 0;
    bool solid = false;  // has a volume, so it refracts and absorbs
    vec3 attenuation_color{1};
    float attenuation_distance = infinity;
    float dispersion = 0;  // 20 over the Abbe number
    float diffuse_transmission = 0;
    vec3 diffuse_transmission_color{1};
    float anisotropy = 0;
    float anisotropy_rotation = 0;  // in radians, from the tangent towards the bitangent
    float iridescence = 0;
    float iridescence_ior = 1.3f;
    float iridescence_thickness = 400;  // in nanometres
    float iridescence_thinnest = 100;   // where its texture is 0
    float clearcoat = 0;
    float clearcoat_roughness = 0;
    float clearcoat_normal_scale = 1;
    vec3 sheen_color{0};
    float sheen_roughness = 0;
    bool unlit = false;
    bool double_sided = true;

    TextureSlot color_texture, opacity_texture, metallic_texture, roughness_texture, normal_texture, emission_texture;
    TextureSlot specular_texture, specular_color_texture, transmission_texture;
    TextureSlot clearcoat_texture, clearcoat_roughness_texture, clearcoat_normal_texture;
    TextureSlot sheen_color_texture, sheen_roughness_texture;
    TextureSlot diffuse_transmission_texture, diffuse_transmission_color_texture;
    TextureSlot anisotropy_texture, iridescence_texture, iridescence_thickness_texture;

    std::array<TextureSlot*, 19> slots() {
        return {&color_texture,
                &opacity_texture,
                &metallic_texture,
                &roughness_texture,
                &normal_texture,
                &emission_texture,
                &specular_texture,
                &specular_color_texture,
                &transmission_texture,
                &clearcoat_texture,
                &clearcoat_roughness_texture,
                &clearcoat_normal_texture,
                &sheen_color_texture,
                &sheen_roughness_texture,
                &diffuse_transmission_texture,
                &diffuse_transmission_color_texture,
                &anisotropy_texture,
                &iridescence_texture,
                &iridescence_thickness_texture};
    }

    bool is_invisible() const {
        return alpha_mode == AlphaMode::mask ? opacity < alpha_cutoff : alpha_mode == AlphaMode::blend && opacity == 0;
    }
};

// Throws InputError for the first of its textures that holds a mistake.
inline void require_textures(Material material) {
    for (const TextureSlot* slot : material.slots()) {
        if (*slot && !slot->texture->mistake.empty()) throw InputError(slot->texture->mistake);
    }
}

}  // namespace hoarfrost::inline assets
