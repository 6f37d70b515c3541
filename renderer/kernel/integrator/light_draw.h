#pragma once

#include "kernel/data/frame_data.h"
#include "kernel/integrator/paths.h"
#include "kernel/lights/environment.h"

namespace hoarfrost::HOARFROST_ISA {

// What picks the lights, drawn before the surface is shaded.
struct LightDraw {
    static constexpr int oversampling_bits = 2;

    Vec2 random;
    Mask oversampled;
    int sky_count = 0;  // the other lanes use only the first
    SkyDraw skies[1 << oversampling_bits];

    // Under a wide sky, its light on the first hit gives most of the noise. Further samples of that cost little beside
    // a whole path, since the roulette drops those that face away or miss the gloss.
    LightDraw(const EnvironmentData& sky, const Ray& ray, Mask may_oversample)
        : random(ray.random(draw_light)), oversampled(may_oversample & Mask::of(sky.is_oversampled)) {
        if (any(oversampled)) {
            for (; sky_count < 1 << oversampling_bits; ++sky_count) {
                const Vec2 part = ray.sampler.split(oversampling_bits, sky_count).pair(ray.dimension(draw_light));
                skies[sky_count] = {*sky.map,
                                    {select(oversampled, part.x, random.x), select(oversampled, part.y, random.y)}};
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
