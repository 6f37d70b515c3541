#pragma once

// The solid glass that a path is in. Ray::media is a stack of their numbers, with the innermost in the lowest bits.

#include "kernel/integrator/wavefront.h"
#include "kernel/material.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr uint32_t innermost_bits = (1U << Medium::bits) - 1;

// Takes from the paths what their medium absorbs between the last hole and `end`. A path that comes to the back of
// solid glass unawares, as from a camera within it, was in that glass: `leaving`.
inline void absorb(const Wavefront& wave, Paths& paths, Mask active, Float end, UInt leaving) {
    if (!wave.data.has_tinted_media) return;
    const UInt innermost = paths.ray.media & innermost_bits;
    const UInt medium = select(active, select(innermost == 0U, leaving, innermost), UInt(0U));
    if (!any(medium != 0U)) return;
    const UInts numbers(medium);
    const Vec3 exponent = Vec3(load_quads([&](int lane) { return &wave.data.media[numbers[lane]].log_color; })) *
                          only(medium != 0U, end - paths.ray.start);
    const auto left = [](Float power) { return select(power < 0.0f, exp2(max(power, -100.0f)), 1.0f); };
    const Vec3 kept(left(exponent.x), left(exponent.y), left(exponent.z));
    for (int frame = 0; frame < wave.frames; ++frame) paths.weights[frame] *= kept;
}

HOARFROST_INLINE UInt medium_left(const Surface& surface, const SurfaceInteraction& point) {
    return select(point.front, UInt(0U), UInt(surface.medium));
}

// The stack beyond a face of this medium. Solids may overlap, so the one that is left need not be the innermost.
inline UInt media_beyond(UInt media, UInt medium, Mask front) {
    const UInt outer = media >> Medium::bits;
    const UInt without_second = (outer >> Medium::bits << Medium::bits) | (media & innermost_bits);
    const Mask is_second = ((media & innermost_bits) != medium) & ((outer & innermost_bits) == medium);
    const UInt entered = ((media << Medium::bits) | medium) & ((1U << 3 * Medium::bits) - 1);
    return select(medium == 0U, media, select(front, entered, select(is_second, without_second, outer)));
}

// Light that a rough surface has spread shows no colour fringes, so there they would be only noise.
HOARFROST_INLINE Mask disperses(const Surface& surface, const Ray& ray) {
    return Mask::of(surface.material.dispersion > 0) & ~ray.has(rough_bounce) & ~ray.has(on_catcher);
}

// Glass within the same glass is taken to stand in air, since panes that are not closed are never left.
inline Crossing crossing_at(const FrameData& data, const Surface& surface, const Ray& ray, Mask front) {
    Crossing crossing;
    if (surface.medium == 0) return crossing;
    if (surface.material.dispersion > 0) crossing.wavelength = only(disperses(surface, ray), ray.wavelength());
    const UInt innermost = ray.media & innermost_bits, second = (ray.media >> Medium::bits) & innermost_bits;
    const UInt outer = select(front | (innermost != surface.medium), innermost, second);
    const Mask nested = (outer != 0U) & (outer != surface.medium);
    if (!any(nested)) return crossing;
    const UInts numbers(select(nested, outer, UInt(0U)));
    crossing.outer_ior = load_quads([&](int lane) { return &data.media[numbers[lane]]; }).w;
    crossing.is_buried = nested & ~front & (second == surface.medium);
    return crossing;
}

}  // namespace hoarfrost::HOARFROST_ISA
