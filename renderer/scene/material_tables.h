#pragma once

#include <string>
#include <vector>

#include "scene/material_spec.h"
#include "scene/parameter.h"

namespace hoarfrost {

// In the order of the enumerators.
using Choices = std::vector<std::string>;
inline Choices choices(Wrap /*tag*/) { return {"repeat", "clamp", "mirror"}; }
inline Choices choices(ColorChannel /*tag*/) { return {"red", "green", "blue", "alpha"}; }
inline Choices choices(AlphaMode /*tag*/) { return {"opaque", "mask", "blend"}; }
inline Choices choices(NormalFormat /*tag*/) { return {"opengl", "directx"}; }
inline Choices choices(Projection /*tag*/) { return {"uv", "mesh", "world"}; }
inline Choices choices(FrostSpace /*tag*/) { return {"model", "mesh"}; }
inline Choices choices(Repeat /*tag*/) { return {"hold", "loop", "ping_pong"}; }
inline Choices ease_choices() { return {"linear", "step", "in", "out", "in_out"}; }

inline constexpr Parameter preset_parameter("preset", "A name, a YAML file or a Godot `.tres` file to start from.");

// clang-format off
template <>
struct Table<TextureSpec> {
    static constexpr Section section{"texture", "a texture", "An image on a surface. A path alone stands for `image`.", "image"};
    static void rows(auto row) {
        using S = TextureSpec;
        using P = Parameter;
        row(&S::image, P("image", "The image file. An override of a model's material may give `nearest` without it."));
        row(&S::scale, P("scale", "Repeats in one unit of UV.").uniform());
        row(&S::offset, P("offset", "Added to the UVs."));
        row(&S::rotation, P("rotation", "Turns the UVs, in degrees."));
        row(&S::uv_set, P("uv_set", "Which of the mesh's UV sets to use.").within(0, 1));
        row(&S::wrap, P("wrap", "What lies beyond the image's edge."));
        row(&S::nearest, P("nearest", "Shows square texels, for pixel art.").otherwise("if no side is over 64"));
        row(&S::channel, P("channel", "The one that `metallic_texture` or `roughness_texture` reads.").otherwise("`red`"));
        row(&S::projection, P("projection", "`mesh` and `world` need no UVs: they lay a material's image along the three axes of that space, as Godot's triplanar mapping does."));
        row(&S::scale_z, P("scale_z", "With those two, `scale` and `offset` are along X and Y, and this is along Z.").otherwise("as along X"));
        row(&S::offset_z, P("offset_z", "Likewise."));
        row(&S::sharpness, P("sharpness", "Narrows the blend between the three axes.").within(0, 150));
    }
};

template <>
struct Table<FrostSpec> {
    static constexpr Section section{"frost", "a frost layer", "Frost that grows over the surface below. A name or file alone stands for `preset`.", "preset"};
    static void rows(auto row) {
        using S = FrostSpec;
        using P = Parameter;
        row(Unkept<Anything>{}, preset_parameter);
        row(&S::frost_amount, P("frost_amount", "The shader's own control: 0 is bare, 1 is the most.").shareable());
        row(&S::progress, P("progress", "Fitted to the object: 0 is untouched, 1 is fully frosted. Lengths left unset then scale with the object.").unit().shareable().instead_of("frost_amount").otherwise("unset"));
        row(&S::origin, P("origin", "The point, in the pattern's space, that the frost spreads from.").otherwise("unset"));
        row(&S::opacity, P("opacity", "Scales the coverage.").at_least(0).shareable());
        row(&S::frost_scale, P("frost_scale", "Ferns in one unit of length.").positive());
        row(&S::seed, P("seed", "Picks another pattern.").whole());
        row(&S::rim_only, P("rim_only", "At 1, frost shows only towards the silhouette.").at_least(0).shareable());
        row(&S::ground_bias, P("ground_bias", "Makes low parts frost first.").shareable());
        row(&S::ground_height, P("ground_height", "The world height at which `ground_bias` levels off.").positive().shareable());
        row(&S::surface_offset, P("surface_offset", "Accepted, and changes nothing: layers cannot z-fight.").unseen());
        row(&S::film_color, P("film_color", "The thin ice between the ferns."));
        row(&S::film_opacity, P("film_opacity", "The coverage of that ice.").at_least(0).shareable());
        row(&S::frost_color, P("frost_color", "The ferns and grain."));
        row(&S::edge_glow_color, P("edge_glow_color", "The glow at the growing edge.").shareable());
        row(&S::emission, P("emission", "The strength of the glow.").at_least(0).shareable());
        row(&S::space, P("space", "`model` is the whole model in metres; `mesh` is the vertex coordinates that Godot sees, and the default for a `.tres`."));
    }
};

template <>
struct Table<DissolveSpec> {
    static constexpr Section section{"dissolve", "a dissolve layer", "Eats the surface along a wavy, glowing border. A name or file alone stands for `preset`.", "preset"};
    static void rows(auto row) {
        using S = DissolveSpec;
        using P = Parameter;
        row(Unkept<Anything>{}, preset_parameter);
        row(&S::offset, P("offset", "The shader's own control: with `up`, the border's world height plus 1.").shareable());
        row(&S::progress, P("progress", "Fitted to the object: 0 is untouched, 1 is gone. Lengths left unset then scale with the object.").unit().shareable().instead_of("offset").otherwise("unset"));
        row(&S::up, P("up", "Eats from the bottom upwards; `false` eats from the top."));
        row(&S::border_color, P("border_color", "The border, and the inside seen through the cut."));
        row(&S::border_height, P("border_height", "The border's height.").at_least(0).shareable());
        row(&S::wave_amplitude, P("wave_amplitude", "The height of each of three waves along X.").shareable());
        row(&S::wave_frequency, P("wave_frequency", "The first wave's length, despite the name. No wave's length may be 0.").shareable());
        row(&S::wave_phase, P("wave_phase", "The other waves are `wave_frequency` + 2 and + 3 long, less this.").shareable());
        row(&S::emission_intensity, P("emission_intensity", "The strength of the border's glow.").at_least(0));
        row(&S::noise_speed, P("noise_speed", "How far the noise scrolls in a second. Keys change its pace, and never make it jump.").shareable());
        row(&S::noise_influence, P("noise_influence", "The height that the noise adds.").shareable());
        row(&S::noise_loop, P("noise_loop", "Frames after which the noise is back where it began; 0 is never.").at_least(0));
        row(&S::blend_uv_scale, P("blend_uv_scale", "Scales the UVs of `blend_texture`.").uniform());
        row(&S::noise_uv_scale, P("noise_uv_scale", "Scales the noise.").uniform());
        row(&S::texture_uv_scale, P("texture_uv_scale", "Scales the UVs of the material below.").uniform());
        row(&S::blend_texture, P("blend_texture", "What the eaten part turns into. Alpha under 1 is a hole.").otherwise("a hole"));
        row(&S::noise_texture, P("noise_texture", "Its red channel roughens the border.").otherwise("built-in 3D noise"));
        row(Unkept<Anything>{}, P("global_transform", "Accepted and ignored."));
    }
};

template <>
struct Table<MaterialSpec> {
    static constexpr Section section{"material", "a material", "glTF's metallic-roughness material. As an override of a model's own, only the keys given apply. A name or file alone stands for `preset`, and a colour for `color`.", "preset", true};
    static void rows(auto row) {
        using S = MaterialSpec;
        using P = Parameter;
        row(Unkept<Anything>{}, preset_parameter);
        row(&S::color, P("color", "The base colour. Its alpha multiplies `opacity`."));
        row(&S::opacity, P("opacity", "0 is absent, 1 is solid.").unit());
        row(&S::alpha_cutoff, P("alpha_cutoff", "With `alpha_mode: mask`, alpha below this is a hole.").at_least(0));
        row(&S::metallic, P("metallic", "0 is a dielectric, 1 is a metal.").unit());
        row(&S::roughness, P("roughness", "0 is a mirror finish, 1 is matte.").unit());
        row(&S::specular, P("specular", "Scales a dielectric's reflection.").unit());
        row(&S::specular_color, P("specular_color", "Tints that reflection."));
        row(&S::ior, P("ior", "The index of refraction.").at_least(1));
        row(&S::emission, P("emission", "The colour of the light given off."));
        row(&S::emission_strength, P("emission_strength", "Multiplies `emission`.").at_least(0));
        row(&S::normal_scale, P("normal_scale", "The strength of `normal_texture`."));
        row(&S::transmission, P("transmission", "The share of light that passes through, as in glass.").unit());
        row(&S::thickness, P("thickness", "0 is a thin wall; more makes the mesh a solid that refracts.").at_least(0));
        row(&S::attenuation_color, P("attenuation_color", "What white light becomes after `attenuation_distance` inside."));
        row(&S::attenuation_distance, P("attenuation_distance", "In metres.").positive());
        row(&S::dispersion, P("dispersion", "How far a solid splits light into colours: 20 over the Abbe number, so 0.36 for diamond.").at_least(0));
        row(&S::diffuse_transmission, P("diffuse_transmission", "The share of the diffuse light that comes out on the far side, as from a leaf.").unit());
        row(&S::diffuse_transmission_color, P("diffuse_transmission_color", "The colour of that light."));
        row(&S::anisotropy, P("anisotropy", "Stretches highlights along U, as on brushed metal.").unit());
        row(&S::anisotropy_rotation, P("anisotropy_rotation", "Turns that direction, in degrees."));
        row(&S::iridescence, P("iridescence", "The strength of a thin film's colours, as on a soap bubble.").unit());
        row(&S::iridescence_ior, P("iridescence_ior", "The film's index of refraction.").at_least(1));
        row(&S::iridescence_thickness, P("iridescence_thickness", "The film's thickness in nanometres.").at_least(0));
        row(&S::clearcoat, P("clearcoat", "The strength of a clear varnish.").unit());
        row(&S::clearcoat_roughness, P("clearcoat_roughness", "The varnish's roughness.").unit());
        row(&S::sheen_color, P("sheen_color", "The soft rim of cloth."));
        row(&S::sheen_roughness, P("sheen_roughness", "The width of that rim.").unit());
        row(&S::alpha_mode, P("alpha_mode", "How alpha is used."));
        row(&S::normal_format, P("normal_format", "Whether green in `normal_texture` is up (`opengl`) or down."));
        row(&S::unlit, P("unlit", "Shows the base colour as it is."));
        row(&S::double_sided, P("double_sided", "Shades back faces like front faces."));
        row(&S::color_texture, P("color_texture", "Multiplies `color`; sRGB."));
        row(&S::metallic_roughness_texture, P("metallic_roughness_texture", "Roughness in green and metalness in blue."));
        row(&S::metallic_texture, P("metallic_texture", "Metalness as a grey map.").instead_of("metallic_roughness_texture"));
        row(&S::roughness_texture, P("roughness_texture", "Roughness as a grey map.").instead_of("metallic_roughness_texture"));
        row(&S::normal_texture, P("normal_texture", "A tangent-space normal map."));
        row(&S::emission_texture, P("emission_texture", "Multiplies `emission`; sRGB."));
        row(&S::layers, P("layers", "From bottom to top."));
    }
};
// clang-format on

// Calls visit(Spec{}) for each type of layer.
template <size_t index = 0>
void for_each_layer_type(auto visit) {
    if constexpr (index < std::variant_size_v<LayerSpec>) {
        visit(std::variant_alternative_t<index, LayerSpec>{});
        for_each_layer_type<index + 1>(visit);
    }
}

}  // namespace hoarfrost
