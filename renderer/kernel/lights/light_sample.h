#pragma once

#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr float far_away = 1e30f;

struct LightSample {
    Vec3 direction;
    Float distance;
    Vec3 weight;  // radiance over the density of this sample
    Float pdf;    // by solid angle, as the MIS weights of both strategies count it
};

// The share of a radiance that refracted paths carry; straight shadow rays carry what is above `cap` through glass.
HOARFROST_INLINE Float refracted_share(float cap, const Vec3& radiance) {
    return min(cap / max(luminance(radiance), 1e-20f), 1.0f);
}

}  // namespace hoarfrost::HOARFROST_ISA
