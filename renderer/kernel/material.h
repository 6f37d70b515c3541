#pragma once

#include "kernel/bsdf/bsdf.h"
#include "kernel/point.h"

namespace hoarfrost::HOARFROST_ISA {

// Tilts a shading normal until its mirror direction leaves the true surface, so that no facet turns black.
HOARFROST_INLINE Vec3 keep_reflection_above(const Vec3& normal, const Vec3& facing, const Vec3& out) {
    const Vec3 mirror = reflect(out, normal);
    const Float height = dot(mirror, facing);
    const Float lowest = min(0.5f * dot(out, facing), 0.01f);
    const Mask buried = (height < lowest) | (dot(normal, out) <= 0.0f);
    if (!any(buried)) return normal;
    return select(buried, normalize(out + normalize(mul_add(facing, lowest - height, mirror))), normal);
}

// Turns an outward normal to face the ray.
inline Vec3 shading_normal(const Point& point, const Vec3& outward, const Vec3& out) {
    return keep_reflection_above(select(point.front, outward, -outward), point.facing, out);
}

inline Vec3 mapped_normal(const Point& point, const Vec3& smooth, const Vec3& out, const TextureSlot& map,
                          float strength, bool directx) {
    if (!map || !point.attributes().tangents) return shading_normal(point, smooth, out);
    const Vec3 mapped = mul_add(point.texels(map).rgb(), 2.0f, Vec3(-1.0f));
    return shading_normal(point, point.bend(smooth, mapped * Vec3(strength, directx ? -strength : strength, 1.0f)),
                          out);
}

inline Vec3 base_color(const Material& material, const Point& point) {
    const Vec3 color = point.scaled(material.color, material.color_texture);
    return point.attributes().colors ? color * Vec3(point.vertex_color()) : color;
}

// Before vertex colours and the alpha mode. Read from the finest mip level, since a blurred cut-out would change its
// area.
inline Float base_alpha(const Material& material, const Point& point) {
    Float alpha = material.opacity;
    const auto apply = [&](const TextureSlot& slot, int channel) {
        alpha *= Texels(slot, {point.texture_point(slot.uv_set).uv, 0.0f}).channel(channel);
    };
    if (material.color_texture && material.color_texture.texture->has_alpha) apply(material.color_texture, 3);
    if (material.opacity_texture) apply(material.opacity_texture, material.opacity_texture.channel);
    return alpha;
}

inline Float coverage(const Material& material, const Point& point) {
    if (material.alpha_mode == AlphaMode::opaque) return 1.0f;
    const Float alpha = base_alpha(material, point) * (point.attributes().colors ? point.vertex_color().w : 1.0f);
    return material.alpha_mode == AlphaMode::mask ? only(alpha >= material.alpha_cutoff, 1.0f) : saturate(alpha);
}

inline bool emits(const Material& material) {
    return material.emission.x + material.emission.y + material.emission.z > 0;
}

inline Vec3 emission(const Material& material, const Point& point) {
    return only(point.front | Mask::of(material.double_sided),
                point.scaled(material.emission, material.emission_texture));
}

// Light crosses two faces of a solid, and should come out with the colour that was picked.
inline Vec3 glass_tint(const Material& material, const Vec3& color) {
    return material.solid ? Vec3(sqrt(color.x), sqrt(color.y), sqrt(color.z)) : color;
}

// The metalness and the roughness, which most models pack into one texture.
inline Vec2 metallic_roughness(const Material& material, const Point& point) {
    const TextureSlot& metal = material.metallic_texture;
    const TextureSlot& rough = material.roughness_texture;
    Vec2 result;
    if (metal && metal.texture == rough.texture && metal.uv_set == rough.uv_set && metal.u_row == rough.u_row &&
        metal.v_row == rough.v_row) {
        const Texels texels = point.texels(metal);
        result = {texels.channel(metal.channel) * material.metallic,
                  texels.channel(rough.channel) * material.roughness};
    } else {
        result = {point.scaled(material.metallic, metal), point.scaled(material.roughness, rough)};
    }
    return {saturate(result.x), saturate(material.glossiness ? 1.0f - result.y : result.y)};
}

inline Bsdf make_bsdf(const Material& material, const Point& point, const Vec3& color, const Vec3& smooth,
                      const Vec3& out) {
    const auto [metallic, roughness] = metallic_roughness(material, point);
    const Float specular = material.unlit ? 0.0f : point.scaled(material.specular, material.specular_texture);
    const float contrast = (material.ior - 1) / (material.ior + 1);
    const Vec3 f0 = point.scaled(material.specular_color, material.specular_color_texture) * (contrast * contrast);
    const Reflectance dielectric{Vec3(min(f0.x, 1.0f), min(f0.y, 1.0f), min(f0.z, 1.0f)) * specular, Vec3(specular)};

    // Glass takes its share from the dielectric alone, which leaves the rest more metallic.
    const Float glass = point.scaled(material.transmission, material.transmission_texture) * (1.0f - metallic);
    const Vec3 normal =
        mapped_normal(point, smooth, out, material.normal_texture, material.normal_scale, material.directx_normals);
    Bsdf bsdf(normal, out,
              material.unlit ? OpaqueInputs{Vec3(0.0f), 0.0f, 1.0f, dielectric}
                             : OpaqueInputs{color, metallic / max(1.0f - glass, 1e-6f), roughness, dielectric});
    if (material.transmission > 0) {
        bsdf.add_glass(glass, glass_tint(material, color), roughness, specular, std::fmax(material.ior, 1.0f),
                       material.solid, point.front);
    }
    if (material.sheen_color.x + material.sheen_color.y + material.sheen_color.z > 0) {
        bsdf.add_sheen(point.scaled(material.sheen_color, material.sheen_color_texture),
                       saturate(point.scaled(material.sheen_roughness, material.sheen_roughness_texture)));
    }
    if (material.clearcoat > 0) {
        bsdf.add_clearcoat(mapped_normal(point, smooth, out, material.clearcoat_normal_texture,
                                         material.clearcoat_normal_scale, material.directx_normals),
                           point.scaled(material.clearcoat, material.clearcoat_texture),
                           saturate(point.scaled(material.clearcoat_roughness, material.clearcoat_roughness_texture)));
    }
    return bsdf;
}

// The light that glass passes along a straight shadow ray.
inline Vec3 straight_transmittance(const Material& material, const Point& point, const Vec3& direction) {
    const Float glass = point.scaled(material.transmission, material.transmission_texture) *
                        (1.0f - metallic_roughness(material, point).x);
    const Float reflected =
        fresnel(abs(dot(point.smooth().normal, direction)), std::fmax(material.ior, 1.0f)) * material.specular;
    return glass_tint(material, base_color(material, point)) * (glass * saturate(1.0f - reflected));
}

}  // namespace hoarfrost::HOARFROST_ISA
