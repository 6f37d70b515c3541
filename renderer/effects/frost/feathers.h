#pragma once

// Window frost as a solid texture: a feather round each point of a lattice, laid in the surface's own tangent plane.

#include "effects/noise.h"

namespace hoarfrost::HOARFROST_ISA {

struct Feathers {
    Float shade = 0.0f;  // 1 on a spine or a barb
    Float along = 0.0f;  // how far the point is from the feather's root, in cells
    Vec3 slope{0.0f};    // of its vane
};

// They point roughly along `heading`.
inline Feathers feathers_at(const Vec3& p, const Vec3& normal, const Vec3& heading, uint32_t salt) {
    // Together at most 1, so that only the corners of the point's own cell can reach it.
    constexpr float jitter = 0.16f, reach = 0.84f;
    constexpr float barbs = 4.5f;
    const Vec3 cell = floor(p);
    Feathers best;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 node = cell + lattice_corner(corner);
        const Vec3 random = mul_add(lattice_random(node, salt), 2.0f, Vec3(-1.0f));
        const Vec3 offset = p - mul_add(random, jitter, node);
        if (!any(dot(offset, offset) < reach * reach)) continue;
        const Float radius = sqrt(max(reach * reach - sqr(dot(offset, normal)), 1e-6f));
        const Vec3 across = normalize(cross(normal, mul_add(heading, 0.5f, Vec3(random.y, random.z, random.x))));
        const Float t = dot(offset, cross(across, normal)) / radius;
        const Float side = dot(offset, across) / radius - 0.22f * random.z * (1.0f - t * t);
        const Float out = abs(side);
        // Where on the spine the barb through this point starts.
        const Float root = t - out * (0.8f + 0.5f * out);
        const Float left = 1.0f - out / max(0.47f * (1.0f - root) * saturate(1.6f * (root + 1.0f)), 1e-4f);
        const Float between = abs(fract(root * barbs + only(side > 0.0f, 0.5f)) - 0.5f);
        const Float barb = saturate(5.0f * (0.4f * safe_sqrt(left) - between));
        const Float spine = saturate(1.6f - out / (0.02f * (1.3f - t)));
        const Float shade = max(max(barb * (0.55f + 0.45f * left), spine), 0.22f * saturate(3.0f * left)) *
                            saturate(6.0f * (1.0f - t * t - sqr(dot(offset, across) / radius))) *
                            (0.85f + 0.15f * random.x);
        const Mask wins = shade > best.shade;
        best = {max(shade, best.shade), select(wins, (t + 1.0f + out) * radius, best.along),
                select(wins, across * copy_sign(1.0f, side), best.slope)};
    }
    return best;
}

}  // namespace hoarfrost::HOARFROST_ISA
