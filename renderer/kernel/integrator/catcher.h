#pragma once

#include "kernel/integrator/trace.h"

namespace hoarfrost::HOARFROST_ISA {

// Paths that see a shadow catcher show the backdrop, and go on to measure how the light there has changed.
inline Mask enter_catcher(Wavefront& wave, const Surface& surface, Paths& paths, const SurfaceInteraction& point,
                          Mask seen) {
    show_backdrop(wave, paths, seen);
    const Float fade =
        1.0f - smoothstep(0.15f, 0.5f, length(point.pattern_position(Space::model) * Vec3(surface.fade_scale)));
    for (int frame = 0; frame < wave.frames; ++frame) {
        paths.weights[frame] = select(seen, Vec3(min_component(paths.weights[frame]) * fade), paths.weights[frame]);
    }
    const Mask caught = seen & (fade > 0.0f);
    wave.film.add(paths.ray, UInt(slot_catcher_shade), caught,
                  [&](int frame) { return with_w(Vec3(0.0f), paths.weights[frame].x); });
    paths.ray.state = select(caught, paths.ray.state | (on_catcher | leaving_catcher), paths.ray.state);
    return caught;
}

}  // namespace hoarfrost::HOARFROST_ISA
