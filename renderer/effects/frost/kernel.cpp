#include "effects/frost/crust.h"
#include "effects/frost/formulas.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

struct FrostShader {
    using Values = FrostData;

    static bool overlay(const FrostData& layer, const ShadingPoint& at, Overlay& overlay) {
        if (layer.is_crust) return crust_overlay(layer, at, overlay);
        const SurfaceInteraction& point = at.point;
        if (!any(at.active & point.front)) return false;
        const FrostPattern pattern(layer, point.pattern_position(layer.space));
        overlay.roughness = pattern.roughness;
        overlay.f0 = frost_f0;
        const Float cos_view = dot(at.normal, at.wo);
        for (int frame = 0; frame < at.frames; ++frame) {
            const FrostState state = frost_state(pattern, layer.frames[frame], point.position.y, cos_view);
            overlay.coverage[frame] = only(point.front, state.alpha);
            overlay.albedo[frame] = pattern.albedo;
            overlay.emission[frame] = state.emission;
        }
        return true;
    }

    // The edge at which the frost gets there, and its alpha once it has.
    static Vec2 field(const FrostData& layer, int frame, const FieldPacket& at) {
        if (layer.is_crust) {
            const CrustField crust(layer, in_unit_space(layer.crust.sweep, at.pattern));
            return {-crust.arrival, crust.patch};
        }
        const FrostPattern pattern(layer, at.pattern);
        return {pattern.reached_at(layer.frames[frame], at.world.y), pattern.full_alpha(layer.frames[frame])};
    }
};

}  // namespace

const LayerKernel& frost_kernel() { return effect_kernel<FrostShader>(); }

}  // namespace hoarfrost::HOARFROST_ISA
