#pragma once

#include "kernel/data/frame_data.h"
#include "kernel/integrator/paths.h"
#include "kernel/lights/environment.h"

namespace hoarfrost::HOARFROST_ISA {

// What picks the lights, drawn before the surface is shaded.
struct LightDraw {
    static constexpr int oversampling_bits = 2;

    Vec2 random;
    int sky_count = 0;
    SkyDraw skies[1 << oversampling_bits];

    // Under a wide sky, its light on the first hit gives most of the noise. Further samples of that cost little beside
    // a whole path, since the roulette drops those that face away or miss the gloss.
    LightDraw(const EnvironmentData& sky, const Ray& ray, bool may_oversample) : random(ray.random(draw_light)) {
        if (may_oversample && sky.is_oversampled) {
            for (; sky_count < 1 << oversampling_bits; ++sky_count) {
                const Sampler part = ray.sampler.split(oversampling_bits, sky_count);
                skies[sky_count] = {*sky.map, part.pair(ray.dimension(draw_light))};
            }
        } else if (is_sampled(sky)) {
            skies[sky_count++] = {*sky.map, random};
        }
    }

    void find_columns(const EnvironmentData& sky) {
        for (int i = 0; i < sky_count; ++i) skies[i].find_column(*sky.map);
    }
};

}  // namespace hoarfrost::HOARFROST_ISA
