#include "effects/dissolve/burn.h"
#include "effects/dissolve/formulas.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

// A dissolve's region at some points, reusing whatever a frame has in common with the one before.
class CutRegions {
public:
    CutRegions(const DissolveData& layer, const SurfaceInteraction& point) : layer_(layer), point_(point) {}

    HOARFROST_INLINE UInt at(int frame, Mask wanted) {
        const DissolveFrame& now = layer_.frames[frame];
        const DissolveFrame& before = layer_.frames[frame > 0 ? frame - 1 : 0];
        if (frame == 0 || now.wave_amplitude != before.wave_amplitude || now.wavelengths != before.wavelengths) {
            height_ = wavy_height(now, point_.position);
        }
        const auto region = [&](Float noise) {
            return dissolve_region(now, dissolves_at(layer_, now, height_, noise));
        };
        // Far from the front, no value of the noise could change the answer.
        const UInt without_noise = region(0.0f);
        if (!any(wanted & (without_noise != region(layer_.noise_peak())))) return without_noise;
        if (noise_frame_ == nullptr || noise_frame_->noise_scroll != now.noise_scroll) find_noise(now);
        return region(noise_);
    }

private:
    void find_noise(const DissolveFrame& now) {
        if (layer_.noise_texture) {
            noise_ = texture_noise(layer_, now, point_.texture_point(layer_.noise_texture.uv_set).uv);
        } else {
            if (noise_frame_ == nullptr) position_ = point_.pattern_position(Space::model);
            noise_ = built_in_noise(layer_, now, position_);
        }
        noise_frame_ = &now;
    }

    const DissolveData& layer_;
    const SurfaceInteraction& point_;
    const DissolveFrame* noise_frame_ = nullptr;
    Float height_, noise_;
    Vec3 position_;
};

struct DissolveShader {
    using Values = DissolveData;

    static bool overlay(const DissolveData& layer, const ShadingPoint& at, Overlay& overlay) {
        return burn_overlay(layer, at, overlay);
    }

    static void cut(const DissolveData& layer, const SurfaceInteraction& point, int frames, const Mask* wanted,
                    UInt* regions) {
        if (layer.is_ragged) {
            const Float arrival = burns_at(layer, burn_point(layer.burn, point.pattern_position(Space::anchor)), frames,
                                           Mask::of(true), 0);
            for (int frame = 0; frame < frames; ++frame)
                regions[frame] = select(arrival > layer.frames[frame].offset, UInt(region_kept), UInt(region_blend));
            return;
        }
        CutRegions found(layer, point);
        for (int frame = 0; frame < frames; ++frame) regions[frame] = found.at(frame, wanted[frame]);
    }

    // The offset that dissolves the point.
    static Vec2 field(const DissolveData& layer, int frame, const FieldPacket& at) {
        if (layer.is_ragged) {
            const Vec3 p = burn_point(layer.burn, at.pattern);
            return {swept_distance(layer.burn.sweep, p) + burn_noise(layer.burn, p) * layer.burn.raggedness, 1.0f};
        }
        const DissolveFrame& now = layer.frames[frame];
        const Float noise =
            layer.noise_texture ? texture_noise(layer, now, at.uv) : built_in_noise(layer, now, at.pattern);
        return {dissolves_at(layer, now, wavy_height(now, at.world), noise), 1.0f};
    }
};

}  // namespace

const LayerKernel& dissolve_kernel() { return effect_kernel<DissolveShader>(); }

}  // namespace hoarfrost::HOARFROST_ISA
