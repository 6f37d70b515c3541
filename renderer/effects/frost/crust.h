#pragma once

// The crust: a chill runs ahead, feathers grow into it, and powder thickens behind. Lengths are in the unit space.

#include "effects/frost/feathers.h"
#include "effects/frost/formulas.h"
#include "effects/sweep_field.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {

struct CrustField {
    Float arrival;  // of the front
    Float cloud;
    Float patch;  // 0 where it leaves the surface bare

    CrustField(const FrostData& layer, const Vec3& p) {
        const CrustData& crust = layer.crust;
        cloud = cloud_noise(off_axes(p) * 2.2f + Vec3(layer.pattern_shift));
        arrival = swept_distance(crust.sweep, p) + (0.5f - cloud) * crust.raggedness;
        patch = 1.0f;
        if (crust.patchiness == 0) return;
        const Float frayed = cloud + 0.1f * (value_noise(off_axes(p) * 25.0f) - 0.5f);
        patch = smoothstep(-0.03f, 0.03f, frayed - (0.2f + 0.6f * crust.patchiness));
    }
};

// 1 where nothing is above the point. The four nearest heights vote, so that the edge is smooth.
inline Float open_to_sky(const float* shelter, const Vec3& p) {
    const Float x = clamp((p.x + 0.5f) * shelter_size - 0.5f, 0.0f, shelter_size - 1.001f);
    const Float z = clamp((p.z + 0.5f) * shelter_size - 0.5f, 0.0f, shelter_size - 1.001f);
    const UInts first(to_index(z, shelter_size - 1) * UInt(shelter_size) + to_index(x, shelter_size - 1));
    const auto is_open = [&](int step) {
        Floats heights;
        for (int lane = 0; lane < lanes; ++lane) heights[lane] = shelter[first[lane] + step];
        return smoothstep(-0.02f, -0.006f, p.y - Float::load(heights.values));
    };
    return mix(mix(is_open(0), is_open(1), fract(x)), mix(is_open(shelter_size), is_open(shelter_size + 1), fract(x)),
               fract(z));
}

// The colour is drained before it is tinted, since red mixed with blue would be mauve.
HOARFROST_INLINE Vec3 chilled(const Vec3& color, const Vec3& tint, float amount) {
    const Float grey = luminance(color);
    const auto through = [&](Float channel) { return 0.025f + 0.7f * sqrt(mix(grey, channel, 0.55f)); };
    const Vec3 drained = mix(color, Vec3(grey), saturate(1.6f * amount));
    return mix(drained, tint * Vec3(through(color.x), through(color.y), through(color.z)), saturate(2 * amount - 1));
}

inline bool crust_overlay(const FrostData& layer, const ShadingPoint& at, Overlay& overlay) {
    const CrustData& crust = layer.crust;
    const SurfaceInteraction::Anchored anchored = at.point.anchored();
    const Vec3 p = in_unit_space(crust.sweep, anchored.position);
    Float furthest = -infinity;
    for (int frame = 0; frame < at.frames; ++frame) furthest = max(furthest, -layer.frames[frame].edge);
    if (!any(at.active & (swept_distance(crust.sweep, p) - 0.5f * crust.raggedness - crust_lead < furthest)))
        return false;

    const CrustField field(layer, p);
    const Vec3 outward = anchored.rest.to_world(anchored.now.to_local(at.normal));
    const Float upness = select(at.point.front, outward.y, -outward.y);
    const Vec3 cells = off_axes(p) * (layer.scale / 3);
    const Vec3 facet = mul_add(lattice_random(floor(cells * 15.0f), 1), 2.0f, Vec3(-1.0f));
    const Vec3 ripple(value_noise(cells * 2.5f), value_noise(cells * 2.5f + Vec3(31.0f)),
                      value_noise(cells * 2.5f + Vec3(57.0f)));
    Feathers large, small;
    if (crust.feathers > 0) {
        const Vec3 forward = heading(crust.sweep, p), scaled = p * layer.scale + Vec3(layer.pattern_shift);
        large = feathers_at(scaled, outward, forward, 2);
        small = feathers_at(scaled * 1.9f, outward, forward, 3);
    }
    Float allowed = field.patch;
    if (crust.settling > 0) {
        const Float lies = smoothstep(0.3f, 0.48f, upness + 0.25f * (ripple.x - 0.5f)) *
                           smoothstep(0.3f, 0.6f, open_to_sky(crust.shelter, p));
        allowed *= mix(1.0f, lies, crust.settling);
    }
    // Powder gathers on tops and in drifts, and hides all else as its key nears 1.
    const Float gathered = 0.55f * smoothstep(0.1f, 0.9f, upness) + 1.5f * (field.cloud - 0.5f) +
                           0.25f * (ripple.y - 0.5f) + 0.13f * facet.x;
    const Float powder =
        saturate(crust.powder * (1.0f + 1.8f * gathered) + 2 * crust.powder * crust.powder * crust.powder);
    // On cracked ice, feathers are left only in patches.
    const Float feathered = mix(1.0f, 0.75f * smoothstep(0.56f, 0.74f, field.cloud), crust.cracks);
    const Float rough = max(powder, max(large.shade, 0.7f * small.shade) * crust.feathers * feathered);

    Vec3 bend = large.slope * (0.4f * large.shade * feathered) + facet * (0.55f * rough) +
                (ripple - Vec3(0.5f)) * (0.5f - 0.35f * crust.cracks);
    Float crack = 0.0f, clarity = 1.0f;
    if (crust.cracks > 0) {
        // The same walls, met deeper along the line of sight, make sheets that seem to go into the ice.
        const Vec3 inwards = off_axes(anchored.rest.to_world(anchored.now.to_local(at.wo))) * -0.075f;
        const Vec3 start = cells * 0.5f + ripple * 0.06f;
        const Cells top(start), deep(start + inwards);
        const Float sheet = only(length(top.random - deep.random) > 0.0f, saturate(4.0f * deep.to_wall + 0.3f));
        crack = crust.cracks * smoothstep(0.3f, 0.8f, ripple.y) *
                max(1.0f - smoothstep(0.0f, 0.02f, top.to_wall), 0.35f * sheet);
        clarity = 1.0f + crust.cracks * (deep.random.x - 0.5f) * 0.35f;
        bend = mul_add(top.random - Vec3(0.5f), 0.25f * crust.cracks, bend);
    }
    const Vec3 turned = anchored.now.to_world(anchored.rest.to_local(bend));
    overlay.normal =
        normalize(mul_add(mul_add(at.normal, -dot(at.normal, turned), turned), crust.relief, at.mapped_normal));
    overlay.has_relief = true;
    overlay.roughness = crust.roughness * (0.3f + 0.7f * rough);
    overlay.f0 = 0.04f;

    // Glass stays half clear between the crystals, and has no diffuse colour to chill.
    const float clear = at.surface.material.transmission;
    const Vec3 white = Vec3(layer.frost_color) * (0.92f + 0.08f * facet.y);
    const Float cos_view = abs(dot(at.normal, at.wo));
    for (int frame = 0; frame < at.frames; ++frame) {
        const FrostFrame& now = layer.frames[frame];
        const Float behind = min(-now.edge - field.arrival, 1.0f);
        const Float chill = smoothstep(-0.035f, -0.015f, behind + 0.05f * (ripple.z - 0.5f) + 0.012f * facet.z);
        const Float near_front = exp(sqr(max(behind + 0.02f, -1.0f)) * -420.0f);
        const Float grown =
            max(0.85f * large.shade * smoothstep(0.0f, 0.015f, behind + 0.1f - 0.6f / layer.scale * large.along),
                0.8f * small.shade * smoothstep(-0.06f, -0.02f, behind)) *
            crust.feathers * mix(1.0f, feathered, smoothstep(-0.02f, 0.05f, behind));
        const Float dust = powder * smoothstep(-0.04f, crust_depth * (1.1f - crust.powder), behind + 0.02f * facet.z);
        // The first of it is a fine powder, which the feathers grow through.
        const Float fringe = 0.6f * crust.feathers * near_front * smoothstep(-0.2f, 0.9f, facet.x);
        const Float whiteness =
            mix(max(max(dust, crack * chill), fringe), 1.0f, grown) * smoothstep(-crust_lead, -0.08f, behind);
        const Float coverage = mix(chill * (1 - 0.6f * clear), 1.0f, whiteness);
        const Vec3 ice = chilled(at.color * (1 - 0.7f * clear), layer.film_color, now.film_opacity) * clarity;
        overlay.coverage[frame] = saturate(coverage * allowed * now.opacity * rim_share(now, cos_view));
        overlay.albedo[frame] = mix(ice, white, whiteness / max(coverage, 1e-6f));
        // Ice passes light round its outline and into its cracks.
        const Float inner = 0.02f + 0.45f * sqr(sqr(1.0f - cos_view)) + 0.5f * crack;
        overlay.emission[frame] =
            Vec3(now.edge_glow_color) * (now.emission * (near_front * (0.08f + 0.8f * grown) + inner));
    }
    return true;
}

}  // namespace hoarfrost::HOARFROST_ISA
