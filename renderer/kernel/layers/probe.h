#pragma once

#include "kernel/layers/dissolve.h"
#include "kernel/layers/frost.h"

namespace hoarfrost::HOARFROST_ISA {

// Points for a LayerProbe, a packet at a time.
struct ProbePacket {
    const ProbePoint* points;
    size_t first, count;

    Quad load(vec4 ProbePoint::*member) const {
        return load_quads([&](int lane) { return &(points[first + lane < count ? first + lane : first].*member); });
    }

    void store(Float values, float* results) const {
        const Floats spilled(values);
        for (int lane = 0; lane < lanes && first + lane < count; ++lane) results[first + lane] = spilled[lane];
    }
};

inline void probe_frost(const FrostData& layer, int frame, const ProbePoint* points, size_t count, float* edges,
                        float* alphas) {
    for (ProbePacket packet{points, 0, count}; packet.first < count; packet.first += lanes) {
        const FrostPattern pattern(layer, Vec3(packet.load(&ProbePoint::pattern)));
        packet.store(pattern.reached_at(layer.frames[frame], packet.load(&ProbePoint::world).y), edges);
        packet.store(pattern.full_alpha(layer.frames[frame]), alphas);
    }
}

inline void probe_dissolve(const DissolveData& layer, int frame, const ProbePoint* points, size_t count,
                           float* offsets) {
    const DissolveFrame& now = layer.frames[frame];
    for (ProbePacket packet{points, 0, count}; packet.first < count; packet.first += lanes) {
        const Quad uv = packet.load(&ProbePoint::uv);
        const Float noise = layer.noise_texture ? texture_noise(layer, now, {uv.x, uv.y})
                                                : built_in_noise(layer, now, Vec3(packet.load(&ProbePoint::pattern)));
        packet.store(dissolves_at(layer, now, wavy_height(now, Vec3(packet.load(&ProbePoint::world))), noise), offsets);
    }
}

}  // namespace hoarfrost::HOARFROST_ISA
