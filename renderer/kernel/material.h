#pragma once

#include "kernel/bsdf/bsdf.h"
#include "kernel/bsdf/thin_film.h"
#include "kernel/surface_interaction.h"

namespace hoarfrost::HOARFROST_ISA {

// Tilts a shading normal until its mirror direction leaves the true surface, so that no facet turns black.
HOARFROST_INLINE Vec3 keep_reflection_above(const Vec3& normal, const Vec3& facing, const Vec3& wo) {
    const Vec3 mirror = reflect(wo, normal);
    const Float height = dot(mirror, facing);
    const Float lowest = min(0.5f * dot(wo, facing), 0.01f);
    const Mask buried = (height < lowest) | (dot(normal, wo) <= 0.0f);
    if (!any(buried)) return normal;
    return select(buried, normalize(wo + normalize(mul_add(facing, lowest - height, mirror))), normal);
}

// Turns an outward normal to face the ray.
inline Vec3 shading_normal(const SurfaceInteraction& point, const Vec3& outward, const Vec3& wo) {
    return keep_reflection_above(select(point.front, outward, -outward), point.facing, wo);
}

inline Vec3 mapped_normal(const SurfaceInteraction& point, const Vec3& smooth, const Vec3& wo, const TextureSlot& map,
                          float strength, bool directx) {
    const bool on_uvs = map.projection == Projection::uv;
    if (!map || (on_uvs && !point.attributes().tangents)) return shading_normal(point, smooth, wo);
    const Vec3 mapped = mul_add(point.rgb(map), 2.0f, Vec3(-1.0f));
    const Basis frame = on_uvs ? point.tangent_frame(smooth) : point.projected_frame(map, smooth);
    const Vec3 bent =
        frame.to_world({mapped.x * strength, mapped.y * (directx ? -strength : strength), max(mapped.z, 1e-3f)});
    return shading_normal(point, normalize(bent), wo);
}

inline Vec3 base_color(const Material& material, const SurfaceInteraction& point) {
    const Vec3 color = point.scaled(material.color, material.color_texture);
    return point.attributes().colors ? color * Vec3(point.vertex_color()) : color;
}

// Before vertex colours and the alpha mode. Read from the finest mip level, since a blurred cut-out would change its
// area.
inline Float base_alpha(const Material& material, const SurfaceInteraction& point) {
    Float alpha = material.opacity;
    const auto apply = [&](const TextureSlot& slot, int channel) {
        alpha *= slot.projection == Projection::uv
                     ? Texels(slot, {point.texture_point(slot.uv_set).uv, 0.0f}).channel(channel)
                     : component(point.projected(slot, true), channel);
    };
    if (material.color_texture && material.color_texture.texture->has_alpha) apply(material.color_texture, 3);
    if (material.opacity_texture) apply(material.opacity_texture, material.opacity_texture.channel);
    return alpha;
}

inline Float coverage(const Material& material, const SurfaceInteraction& point) {
    if (material.alpha_mode == AlphaMode::opaque) return 1.0f;
    const Float alpha = base_alpha(material, point) * (point.attributes().colors ? point.vertex_color().w : 1.0f);
    return material.alpha_mode == AlphaMode::mask ? only(alpha >= material.alpha_cutoff, 1.0f) : saturate(alpha);
}

inline bool emits(const Material& material) {
    return material.emission.x + material.emission.y + material.emission.z > 0;
}

// The share of light that the clearcoat lets by.
inline Float under_clearcoat(const Material& material, const SurfaceInteraction& point, const Vec3& direction) {
    const Float reflected = mix(0.04f, 1.0f, schlick_weight(abs(dot(point.smooth().normal, direction))));
    return 1.0f - reflected * saturate(point.scaled(material.clearcoat, material.clearcoat_texture));
}

inline Vec3 emission(const Material& material, const SurfaceInteraction& point, const Vec3& direction) {
    Vec3 radiance = point.scaled(material.emission, material.emission_texture);
    if (material.clearcoat > 0) radiance *= under_clearcoat(material, point, direction);
    return only(point.front | Mask::of(material.double_sided), radiance);
}

// Light crosses two faces of a solid, and should come out with the colour that was picked.
inline Vec3 glass_tint(const Material& material, const Vec3& color) {
    return material.solid ? Vec3(sqrt(color.x), sqrt(color.y), sqrt(color.z)) : color;
}

// The metalness and the roughness, which most models pack into one texture.
inline Vec2 metallic_roughness(const Material& material, const SurfaceInteraction& point) {
    const TextureSlot& metal = material.metallic_texture;
    const TextureSlot& rough = material.roughness_texture;
    Vec2 result;
    if (metal && metal.texture == rough.texture && metal.uv_set == rough.uv_set && metal.u_row == rough.u_row &&
        metal.v_row == rough.v_row && metal.projection == Projection::uv && rough.projection == Projection::uv) {
        const Texels texels = point.texels(metal);
        result = {texels.channel(metal.channel) * material.metallic,
                  texels.channel(rough.channel) * material.roughness};
    } else {
        result = {point.scaled(material.metallic, metal), point.scaled(material.roughness, rough)};
    }
    return {saturate(result.x), saturate(material.glossiness ? 1.0f - result.y : result.y)};
}

[[gnu::noinline]] inline void add_film(const Material& material, const SurfaceInteraction& point, Float cos_view,
                                       OpaqueInputs& inputs) {
    const Float thickness = mix(material.iridescence_thinnest, material.iridescence_thickness,
                                point.scaled(1, material.iridescence_thickness_texture));
    const ThinFilm film(saturate(cos_view), material.iridescence_ior, thickness);
    const Float share = saturate(point.scaled(material.iridescence, material.iridescence_texture));
    inputs.dielectric = {mix(inputs.dielectric.f0, film.over(inputs.dielectric.f0), share),
                         mix(inputs.dielectric.f90, Vec3(1.0f), share)};
    inputs.metal = mix(inputs.metal, film.over(inputs.metal), share);
}

// The unit tangent that is nearest to a direction.
inline Vec3 along_surface(const Vec3& direction, const Vec3& normal) {
    const Vec3 flat = mul_add(normal, -dot(normal, direction), direction);
    return select(dot(flat, flat) > 1e-6f, normalize(flat), Basis(normal).x);
}

[[gnu::noinline]] inline void add_anisotropy(const Material& material, const SurfaceInteraction& point,
                                             const Vec3& smooth, const OpaqueInputs& inputs, Bsdf& bsdf) {
    const Vec3 mapped = material.anisotropy_texture ? point.rgb(material.anisotropy_texture) : Vec3(1.0f, 0.5f, 1.0f);
    const Float x = 2.0f * mapped.x - 1.0f, y = 2.0f * mapped.y - 1.0f, turns = material.anisotropy_rotation / (2 * pi);
    const Vec3 along = point.tangent_frame(smooth).to_world(
        {x * cos_turns(turns) - y * sin_turns(turns), x * sin_turns(turns) + y * cos_turns(turns), 0.0f});
    bsdf.stretch_gloss(along_surface(along, bsdf.normal()), saturate(mapped.z * material.anisotropy), inputs);
}

// What a path brings to a face of solid glass.
struct Crossing {
    Float outer_ior = 1.0f;            // of what the solid stands in
    Mask is_buried = Mask::of(false);  // within a solid that was entered later, so no boundary at all
    Float wavelength = 0.0f;           // -1 is red and 1 is blue
};

inline GlassInputs glass_inputs(const Material& material, const SurfaceInteraction& point, const OpaqueInputs& base,
                                Float specular, const Crossing& crossing) {
    const float ior = std::fmax(material.ior, 1.0f), contrast = (ior - 1) / (ior + 1);
    // An index near 1 bends nothing.
    GlassInputs glass{glass_tint(material, base.color), base.roughness, ior, material.solid && ior > 1.01f, specular};
    // Specular-glossiness has no index to measure its colour against.
    if (material.ior > 0) glass.shift = base.dielectric.f0 - Vec3(contrast * contrast * specular);
    if (!glass.solid) return glass;
    const Float relative = select(crossing.is_buried, 1.0f, ior / crossing.outer_ior);
    const Float spread =
        max(mul_add(crossing.wavelength, (ior - 1) / ior * 0.025f * material.dispersion, 1.0f), 1 / ior);
    glass.eta = select(point.front, relative, 1.0f / relative);
    glass.dispersion = select(point.front, spread, 1.0f / spread);
    return glass;
}

inline Bsdf make_bsdf(const Material& material, const SurfaceInteraction& point, const Vec3& color, const Vec3& smooth,
                      const Vec3& wo, const Crossing& crossing) {
    const auto [metallic, roughness] = metallic_roughness(material, point);
    const Float specular = material.unlit ? 0.0f : saturate(point.scaled(material.specular, material.specular_texture));
    const float contrast = (material.ior - 1) / (material.ior + 1);
    const Vec3 f0 = point.scaled(material.specular_color, material.specular_color_texture) * (contrast * contrast);
    const Reflectance dielectric{Vec3(min(f0.x, 1.0f), min(f0.y, 1.0f), min(f0.z, 1.0f)) * specular, Vec3(specular)};

    // Glass takes its share from the dielectric alone, which leaves the rest more metallic.
    const Float glass =
        saturate(point.scaled(material.transmission, material.transmission_texture)) * (1.0f - metallic);
    const Vec3 normal =
        mapped_normal(point, smooth, wo, material.normal_texture, material.normal_scale, material.directx_normals);
    OpaqueInputs inputs{color, metallic / max(1.0f - glass, 1e-6f), roughness, dielectric};
    if (material.unlit) inputs = {Vec3(0.0f), 0.0f, 1.0f, dielectric};
    if (material.iridescence > 0 && !material.unlit) add_film(material, point, dot(normal, wo), inputs);
    Bsdf bsdf(normal, wo, inputs);
    if (material.anisotropy > 0) add_anisotropy(material, point, smooth, inputs, bsdf);
    if (material.diffuse_transmission > 0 && !material.unlit) {
        bsdf.add_translucency(
            saturate(point.scaled(material.diffuse_transmission, material.diffuse_transmission_texture)),
            point.scaled(material.diffuse_transmission_color, material.diffuse_transmission_color_texture));
    }
    if (material.transmission > 0) bsdf.add_glass(glass, glass_inputs(material, point, inputs, specular, crossing));
    if (material.sheen_color.x + material.sheen_color.y + material.sheen_color.z > 0) {
        bsdf.add_sheen(point.scaled(material.sheen_color, material.sheen_color_texture),
                       saturate(point.scaled(material.sheen_roughness, material.sheen_roughness_texture)));
    }
    if (material.clearcoat > 0) {
        bsdf.add_clearcoat(mapped_normal(point, smooth, wo, material.clearcoat_normal_texture,
                                         material.clearcoat_normal_scale, material.directx_normals),
                           saturate(point.scaled(material.clearcoat, material.clearcoat_texture)),
                           saturate(point.scaled(material.clearcoat_roughness, material.clearcoat_roughness_texture)));
    }
    return bsdf;
}

// The light that glass passes along a straight shadow ray.
inline Vec3 straight_transmittance(const Material& material, const SurfaceInteraction& point, const Vec3& direction) {
    const Float glass = saturate(point.scaled(material.transmission, material.transmission_texture)) *
                        (1.0f - metallic_roughness(material, point).x);
    const Float reflected =
        fresnel(abs(dot(point.smooth().normal, direction)), std::fmax(material.ior, 1.0f)) * material.specular;
    const Float mix = material.clearcoat > 0 ? under_clearcoat(material, point, direction) : 1.0f;
    return glass_tint(material, base_color(material, point)) * (mix * glass * saturate(1.0f - reflected));
}

}  // namespace hoarfrost::HOARFROST_ISA
