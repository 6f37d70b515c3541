#pragma once

#include "kernel/bsdf/albedo_table.h"

namespace hoarfrost::HOARFROST_ISA {

// Below this the rim is too thin for a pixel. It is a row of the albedo table.
inline constexpr float least_sheen_roughness = 2 / 31.0f;

// Estevez and Kulla's "Charlie" distribution with Neubelt and Pettineo's visibility, times the light's cosine.
HOARFROST_INLINE Float sheen_response(const Vec3& normal, const Vec3& wo, const Vec3& wi, Float roughness) {
    const Float cos_in = max(dot(normal, wi), 0.0f);
    const Float cos_out = max(dot(normal, wo), 1e-3f);
    const Float sharpness = 1.0f / sqr(max(roughness, least_sheen_roughness));
    const Float sin2_half = 1.0f - sqr(dot(normal, normalize(wo + wi)));
    const Float distribution = (2.0f + sharpness) * (0.5f / pi) * pow(sin2_half, 0.5f * sharpness);
    return distribution * cos_in / (4.0f * (cos_in + cos_out - cos_in * cos_out));
}

inline const AlbedoTable& sheen_albedo() {
    static const AlbedoTable table([](const Vec3& wo, Float roughness, Vec2 random) {
        // Squaring puts more samples near the horizon, where sheen is.
        const Vec3 wi = on_sphere(1.0f - sqr(random.x), random.y);
        return Vec2{sheen_response({0.0f, 0.0f, 1.0f}, wo, wi, roughness) * random.x * (4 * pi), 0.0f};
    });
    return table;
}

}  // namespace hoarfrost::HOARFROST_ISA
