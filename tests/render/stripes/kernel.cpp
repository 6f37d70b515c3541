#include "kernel/effect.h"
#include "stripes.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

struct StripesShader {
    using Values = StripesData;

    static bool overlay(const StripesData& layer, const ShadingPoint& at, Overlay& overlay) {
        for (int frame = 0; frame < at.frames; ++frame) {
            overlay.coverage[frame] = only(fract(at.point.position.x) < layer.widths[frame], 1.0f);
            overlay.albedo[frame] = layer.color;
            overlay.emission[frame] = Vec3(0.0f);
        }
        return true;
    }

    static void cut(const StripesData& layer, const SurfaceInteraction& point, int frames, const Mask* /*wanted*/,
                    UInt* regions) {
        for (int frame = 0; frame < frames; ++frame) {
            regions[frame] = select(fract(-point.position.x) < layer.widths[frame], UInt(0U), UInt(1U));
        }
    }
};

}  // namespace

const LayerKernel& stripes_kernel() { return effect_kernel<StripesShader>(); }

}  // namespace hoarfrost::HOARFROST_ISA
