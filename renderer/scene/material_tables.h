#pragma once

#include <string>
#include <vector>

#include "scene/layer.h"

namespace hoarfrost::inline scene {

// In the order of the enumerators.
inline Choices choices(Wrap /*tag*/) { return {"repeat", "clamp", "mirror"}; }
inline Choices choices(ColorChannel /*tag*/) { return {"red", "green", "blue", "alpha"}; }
inline Choices choices(AlphaMode /*tag*/) { return {"opaque", "mask", "blend"}; }
inline Choices choices(NormalFormat /*tag*/) { return {"opengl", "directx"}; }
inline Choices choices(Projection /*tag*/) { return {"uv", "mesh", "world"}; }
inline Choices choices(Repeat /*tag*/) { return {"hold", "loop", "ping_pong"}; }
inline Choices ease_choices() { return {"linear", "step", "in", "out", "in_out", "smooth"}; }

inline constexpr Parameter preset_parameter("preset", "A name, or a YAML, `.tres` or `.gdshader` file, to start from.");

template <class Spec>
using ByName = std::vector<std::pair<std::string, Spec>>;

// clang-format off
inline constexpr Parameter shader_parameter("shader", "A [Godot shader](shaders.md) to run: a `.gdshader`, `.shader` or `.tres` file, or `{code: TEXT}`.");

// The keys beside `shader`, in a material or a layer.
void shader_rows(auto row) {
    using P = Parameter;
    row(Unkept<ByName<Anything>>{}, P("uniforms", "Values for the shader's uniforms, and for those of the later passes of a `.tres` file."));
    row(Unkept<bool>{}, P("standard_lighting", "Lights the surface like any other, in place of the shader's `light()` or toon mode.").otherwise("`false`"));
    row(Unkept<bool>{}, P("depth_test", "Lets nearer objects hide a shader that asks to show through them.").otherwise("`false`"));
}

template <>
struct Table<TextureSpec> {
    static constexpr Section section{"texture", "a texture", "An image on a surface. A path alone stands for `image`.", "image"};
    static void rows(auto row) {
        using S = TextureSpec;
        using P = Parameter;
        row(&S::image, P("image", "The image file. An override of a model's material may give `nearest` without it."));
        row(&S::scale, P("scale", "Repeats in one unit of UV.").or_one_number());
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
        row(&S::shader, shader_parameter);
        shader_rows(row);
        row(&S::layers, P("layers", "From bottom to top."));
    }
};
// clang-format on

}  // namespace hoarfrost::inline scene
