#pragma once

#include "kernel/integrator/wavefront.h"
#include "kernel/shader_material.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr auto hole = static_cast<uint32_t>(Cut::hole);

// The surface that each frame shows, or `hole`.
struct VisibleSurfaces {
    UInt surfaces[max_block];

    VisibleSurfaces(const Wavefront& wave, const LayerStack& stack, const Paths& paths, const SurfaceInteraction& point,
                    Mask active, Mask inside) {
        for (int frame = 0; frame < wave.frames; ++frame) {
            surfaces[frame] = select(active & (max_component(paths.weights[frame]) > 0.0f), UInt(stack.surface), gone);
        }
        if (stack.has_extents) cut_to_extents(wave.frames, paths.hit, point);
        for (const Cut& cut : stack.cuts) apply(wave, cut, point, inside & Mask::of(cut.inside != Cut::hole));
    }

    HOARFROST_INLINE Mask in_any_frame(uint32_t surface, int frames) const {
        Mask found = Mask::of(false);
        for (int frame = 0; frame < frames; ++frame) found |= surfaces[frame] == surface;
        return found;
    }

    HOARFROST_INLINE Mask show_any(int frames) const {
        Mask found = Mask::of(false);
        for (int frame = 0; frame < frames; ++frame) found |= surfaces[frame] < gone;
        return found;
    }

    // Gives `branch` the weights of the frames that show this surface, times any alphas, and returns the lanes that
    // have any.
    HOARFROST_INLINE Mask keep(uint32_t surface, const Paths& paths, const Float* alphas, Paths& branch,
                               int frames) const {
        const Mask found = in_any_frame(surface, frames);
        if (!any(found)) return found;
        for (int frame = 0; frame < frames; ++frame) {
            branch.weights[frame] =
                paths.weights[frame] * only(surfaces[frame] == surface, alphas != nullptr ? alphas[frame] : 1.0f);
        }
        return found;
    }

    template <class Visit>
    HOARFROST_INLINE void for_each_surface(const LayerStack& stack, const Paths& paths, const Float* alphas,
                                           Paths& branch, int frames, const Visit& visit) const {
        for (int surface = stack.surface; surface < stack.surfaces_end; ++surface) {
            const Mask found = keep(surface, paths, alphas, branch, frames);
            if (any(found)) visit(surface, found);
        }
    }

    static constexpr uint32_t gone = hole - 1;  // the path does not belong to this frame

private:
    void cut_to_extents(int frames, const Hit& hit, const SurfaceInteraction& point) {
        const UInts first(hit.triangle * UInt(frames));
        for (int frame = 0; frame < frames; ++frame) {
            Floats extents;
            for (int lane = 0; lane < lanes; ++lane)
                extents[lane] = point.triangles.instance(lane).extents[first[lane] + frame];
            const Mask beyond = point.extent() >= Float::load(extents.values);
            surfaces[frame] = select(beyond & (surfaces[frame] < gone), UInt(hole), surfaces[frame]);
        }
    }

    void apply(const Wavefront& wave, const Cut& cut, const SurfaceInteraction& point, Mask within) {
        Mask solid[max_block];
        for (int frame = 0; frame < wave.frames; ++frame) solid[frame] = surfaces[frame] < gone;
        UInt regions[max_block];
        const LayerData& layer = wave.data.layers[cut.layer];
        kernel_of(layer).cut(layer.values.get(), point, wave.frames, solid, regions);

        if (any(within)) {
            for (int frame = 0; frame < wave.frames; ++frame) {
                surfaces[frame] = select(solid[frame] & within, UInt(cut.inside), surfaces[frame]);
            }
        }
        for (uint32_t number = 0; number < cut.regions.size(); ++number) {
            const Cut::Region& region = cut.regions[number];
            UInt next = region.surface;
            if (region.clear_is_hole) {
                next =
                    select(base_alpha(wave.data.surfaces[region.surface].material, point) < 0.9999f, UInt(hole), next);
            }
            next = select(within & (next != hole), UInt(region.inside), next);
            for (int frame = 0; frame < wave.frames; ++frame) {
                surfaces[frame] = select(solid[frame] & (regions[frame] == number), next, surfaces[frame]);
            }
        }
    }
};

}  // namespace hoarfrost::HOARFROST_ISA
