#pragma once

// A surface whose whole material is a layer's.

#include "kernel/effect.h"
#include "kernel/material.h"

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE OpaqueInputs lobe_inputs(const Overlay& look, const Vec3& albedo) {
    return {albedo, look.metallic, look.roughness, {Vec3(look.f0), Vec3(look.f90)}};
}

// Godot lights the far side on top of the near one; here both are dimmed if they would give back more than they get.
[[gnu::noinline]] inline void add_finish(const Overlay& look, const OpaqueInputs& inputs, const Vec3& coat_normal,
                                         Bsdf& bsdf) {
    const Finish& finish = look.finish;
    if (any(finish.anisotropy > 0.0f))
        bsdf.stretch_gloss(along_surface(finish.grain, bsdf.normal()), finish.anisotropy, inputs);
    if (any(max_component(finish.backlight) > 0.0f)) {
        const Float kept = min(1.0f / max(max_component(inputs.color + finish.backlight), 1e-6f), 0.999f);
        bsdf.add_translucency(1.0f - kept, finish.backlight * (kept / (1.0f - kept)));
    }
    if (any(max_component(finish.sheen) > 0.0f)) bsdf.add_sheen(finish.sheen, clamp(look.roughness, 0.3f, 0.8f));
    if (any(finish.clearcoat > 0.0f)) bsdf.add_clearcoat(coat_normal, finish.clearcoat, finish.clearcoat_roughness);
}

inline Bsdf make_bsdf(const Overlay& look, const SurfaceInteraction& point, const Vec3& albedo, const Vec3& smooth,
                      const Vec3& wo) {
    const OpaqueInputs inputs = lobe_inputs(look, albedo);
    Bsdf bsdf(shading_normal(point, look.normal, wo), wo, inputs);
    if (look.has_finish) add_finish(look, inputs, shading_normal(point, smooth, wo), bsdf);
    return bsdf;
}

// For any surface. `direction` is the ray's.
inline void find_opacity(const FrameData& data, const Surface& surface, const SurfaceInteraction& point,
                         const Vec3& direction, Mask active, Opacity& opacity) {
    if (surface.shader >= 0 && surface.material.alpha_mode != AlphaMode::opaque) {
        const LayerData& layer = data.layers[surface.shader];
        kernel_of(layer).opacity(
            layer.values.get(),
            {surface, point, point.facing, point.facing, Vec3(0.0f), -direction, active, data.frames}, opacity);
        for (int frame = 0; frame < data.frames; ++frame) {
            opacity.coverage[frame] = only(active, opacity.coverage[frame]);
            opacity.hides[frame] = only(active, opacity.hides[frame]);
        }
        return;
    }
    const Float alpha = only(active, coverage(surface.material, point));
    for (int frame = 0; frame < data.frames; ++frame) opacity.coverage[frame] = opacity.hides[frame] = alpha;
}

// The lanes in which any frame's share is above 0.
HOARFROST_INLINE Mask in_any_frame(const Float* shares, int frames) {
    Mask found = shares[0] > 0.0f;
    for (int frame = 1; frame < frames; ++frame) found |= shares[frame] > 0.0f;
    return found;
}

}  // namespace hoarfrost::HOARFROST_ISA
