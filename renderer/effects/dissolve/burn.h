#pragma once

// The ragged front: white heat at the edge, then the border's colour, then char with glowing veins.

#include "effects/dissolve/values.h"
#include "effects/noise.h"
#include "effects/sweep_field.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {

// With cells, all of one goes at once.
HOARFROST_INLINE Vec3 burn_point(const BurnData& burn, const Vec3& anchored) {
    const Vec3 p = in_unit_space(burn.sweep, anchored);
    // Off the centre, where a symmetric model has faces that would straddle two cells.
    return burn.cell_size > 0 ? floor(p * (1 / burn.cell_size) + Vec3(0.37f)) * burn.cell_size : p;
}

// From -0.5 to 0.5. The finer octaves are strong, which is what leaves islands.
inline Float burn_noise(const BurnData& burn, const Vec3& p) {
    if (burn.cell_size > 0)
        return lattice_random(floor(p * (1 / burn.cell_size) + Vec3(0.5f)), static_cast<uint32_t>(burn.noise_shift)).x -
               0.5f;
    const Vec3 q = off_axes(p) * (2.2f * burn.noise_scale) + Vec3(burn.noise_shift);
    return 0.44f * value_noise(q) + 0.31f * value_noise(q * 2.3f) + 0.17f * value_noise(q * 5.1f) +
           0.08f * value_noise(q * 11.7f) - 0.5f;
}

// The front that gets to a point. It is only roughly right where that is further than `margin` from every frame's.
inline Float burns_at(const DissolveData& layer, const Vec3& p, int frames, Mask wanted, float margin) {
    const Float smooth = swept_distance(layer.burn.sweep, p);
    Mask near = Mask::of(false);
    for (int frame = 0; frame < frames; ++frame)
        near |= abs(smooth - layer.frames[frame].offset) <= 0.5f * layer.burn.raggedness + margin;
    return any(near & wanted) ? smooth + burn_noise(layer.burn, p) * layer.burn.raggedness : smooth;
}

// 1 along the cracks in char, or the edges of cells.
inline Float veins_at(const BurnData& burn, const Vec3& anchored, const Vec3& normal) {
    const Vec3 p = in_unit_space(burn.sweep, anchored);
    if (burn.cell_size > 0) {
        const Vec3 cells = p * (1 / burn.cell_size) + Vec3(0.37f), inside = abs(cells - floor(cells) - Vec3(0.5f));
        const auto line = [](Float across, Float facing) {
            return only(abs(facing) < 0.9f, smoothstep(0.38f, 0.47f, across));
        };
        return max(line(inside.x, normal.x), max(line(inside.y, normal.y), line(inside.z, normal.z)));
    }
    const Vec3 q = off_axes(p) * (11 * burn.noise_scale) + Vec3(burn.noise_shift);
    const Float fine = value_noise(q * 2.2f), broad = smoothstep(0.15f, 0.85f, value_noise(q * 0.6f));
    const Cells plates(q + Vec3(0.5f * fine, 0.4f * broad, 0.0f));
    return (1.0f - smoothstep(0.0f, 0.11f, plates.to_wall)) * (0.05f + 0.95f * broad) + 0.45f * sqr(fine * broad);
}

// `heat` falls from 1 at the edge to 0. Brightness falls steeply with it, and the weaker channels go first, as when a
// black body cools.
HOARFROST_INLINE Vec3 burn_glow(const BurnData& burn, Float heat) {
    const Vec3 border(burn.border);
    const Vec3 cooled = border * border / max(max_component(border), 1e-9f);
    return mul_add(burn.core, smoothstep(0.8f, 1.0f, heat),
                   mix(cooled, border, saturate(1.4f * heat)) * (heat * heat * (0.2f + 0.8f * heat)));
}

inline bool burn_overlay(const DissolveData& layer, const ShadingPoint& at, Overlay& overlay) {
    const BurnData& burn = layer.burn;
    const SurfaceInteraction::Anchored anchored = at.point.anchored();
    const float reach = burn.ramp_width + burn.char_width;
    const Float arrival = burns_at(layer, burn_point(burn, anchored.position), at.frames, at.active, reach);
    const bool is_inside = at.surface.role == Surface::Role::inside;
    Mask shows = Mask::of(is_inside);
    for (int frame = 0; frame < at.frames; ++frame) shows |= arrival - layer.frames[frame].offset < reach;
    if (!any(shows & at.active)) return false;

    const Float veins = burn.veins > 0 ? veins_at(burn, anchored.position, anchored.rest.z) * burn.veins : 0.0f;
    // Before it chars it is scorched, towards the border's hue.
    const Vec3 scorched =
        at.color * mul_add(burn.border, 0.32f / max(max_component(Vec3(burn.border)), 1e-9f), Vec3(0.08f));
    overlay.normal = at.mapped_normal;
    overlay.roughness = 0.55f;
    overlay.f0 = 0.02f;
    for (int frame = 0; frame < at.frames; ++frame) {
        const Float ahead = clamp(arrival - layer.frames[frame].offset, 0.0f, reach), cooled = ahead * (1 / reach);
        const Float heat = saturate(1.0f - ahead * (1 / burn.ramp_width));
        const Float smoulder = is_inside ? 0.75f : 0.72f * (1.0f - smoothstep(0.1f, 0.8f, cooled));
        overlay.coverage[frame] = is_inside ? 1.0f : 1.0f - smoothstep(0.65f, 1.0f, cooled);
        overlay.albedo[frame] = mix(burn.char_color, scorched, is_inside ? 0.0f : smoothstep(0.5f, 0.85f, cooled));
        overlay.emission[frame] =
            burn_glow(burn, heat + (1.0f - heat) * saturate(veins) * smoulder) * (is_inside ? 0.3f : 1.0f);
    }
    return true;
}

}  // namespace hoarfrost::HOARFROST_ISA
