#include "effects/clay/values.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {

namespace {

struct ClayShader {
    using Values = ClayData;

    static bool overlay(const ClayData& clay, const ShadingPoint& at, Overlay& overlay) {
        const Float line =
            clay.half_line > 0 ? only(at.point.distance_to_outline(at.wo) < clay.half_line, clay.line_opacity) : 0.0f;
        const Float coverage = mix(clay.opacity, 1.0f, line);
        // A wireframe shows the mesh, so it goes without the normal map.
        if (clay.half_line == 0) overlay.normal = at.mapped_normal;
        overlay.has_relief = true;
        overlay.roughness = clay.roughness;
        overlay.f0 = 0.02f;
        for (int frame = 0; frame < at.frames; ++frame) {
            overlay.coverage[frame] = coverage;
            overlay.albedo[frame] = mix(Vec3(clay.color), clay.line_color, line / max(coverage, 1e-6f));
            overlay.emission[frame] = Vec3(0.0f);
        }
        return true;
    }
};

}  // namespace

const LayerKernel& clay_kernel() { return effect_kernel<ClayShader>(); }

}  // namespace hoarfrost::HOARFROST_ISA
