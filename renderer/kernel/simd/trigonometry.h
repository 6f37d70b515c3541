#pragma once

// In radians, to the last few bits even of a large angle, which the hashes of many shaders magnify.

#include "kernel/simd/functions.h"

#include <hwy/contrib/math/math-inl.h>

namespace hoarfrost::HOARFROST_ISA {

HOARFROST_INLINE Float sin(Float angle) { return clamp(hn::Sin(FloatTag(), angle.raw), -1.0f, 1.0f); }
HOARFROST_INLINE Float cos(Float angle) { return clamp(hn::Cos(FloatTag(), angle.raw), -1.0f, 1.0f); }

}  // namespace hoarfrost::HOARFROST_ISA
