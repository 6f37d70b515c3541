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

}  // namespace hoarfrost::HOARFROST_ISA
