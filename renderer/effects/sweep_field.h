#pragma once

#include "effects/sweep_data.h"
#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE Vec3 in_unit_space(const Sweep& sweep, const Vec3& anchored) {
    return (anchored - Vec3(sweep.center)) * (1 / sweep.size);
}

// How far a smooth front has come when it gets to a point.
HOARFROST_INLINE Float swept_distance(const Sweep& sweep, const Vec3& point) {
    return sweep.radial ? length(point - Vec3(sweep.origin)) : dot(point, sweep.direction);
}

HOARFROST_INLINE Vec3 heading(const Sweep& sweep, const Vec3& point) {
    return sweep.radial ? normalize(point - Vec3(sweep.origin)) : Vec3(sweep.direction);
}

}  // namespace hoarfrost::HOARFROST_ISA
