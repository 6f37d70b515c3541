#pragma once

#include "core/math.h"
#include "kernel/simd/lanes.h"

namespace hoarfrost::HOARFROST_ISA {

inline constexpr float almost_one = 0x1.fffffep-1f;

HOARFROST_INLINE Float sqr(Float a) { return a * a; }
HOARFROST_INLINE Float fract(Float a) { return a - floor(a); }
HOARFROST_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
HOARFROST_INLINE Float saturate(Float a) { return clamp(a, 0.0f, 1.0f); }
HOARFROST_INLINE Float safe_sqrt(Float a) { return sqrt(max(a, 0.0f)); }
HOARFROST_INLINE Float mix(Float a, Float b, Float t) { return a + (b - a) * t; }
HOARFROST_INLINE Float only(Mask mask, Float a) { return select(mask, a, 0.0f); }

HOARFROST_INLINE Float smoothstep(float low, float high, Float x) {
    const Float t = saturate((x - low) * (1 / (high - low)));
    return t * t * (3.0f - 2.0f * t);
}

// Horner's rule; the coefficients go from the constant term up.
template <class... Rest>
HOARFROST_INLINE Float polynomial(Float x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return first;
    } else {
        return mul_add(polynomial(x, rest...), x, first);
    }
}

// sin(2 pi turns), by Taylor's series on a quarter turn: within 2e-7.
HOARFROST_INLINE Float sin_turns(Float turns) {
    const Float centred = turns - round(turns);
    const Float x = copy_sign(min(abs(centred), 0.5f - abs(centred)), centred) * (2 * pi);
    return x * polynomial(x * x, 1.0f, -1 / 6.0f, 1 / 120.0f, -1 / 5040.0f, 1 / 362880.0f, -1 / 39916800.0f);
}
HOARFROST_INLINE Float cos_turns(Float turns) { return sin_turns(turns + 0.25f); }

// atan2(y, x) / (2 pi), within 1e-8 before rounding (Abramowitz and Stegun 4.4.49).
HOARFROST_INLINE Float atan2_turns(Float y, Float x) {
    const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30f);
    Float turns = ratio * (0.5f / pi) *
                  polynomial(sqr(ratio), 1.0f, -0.3333314528f, 0.1999355085f, -0.1420889944f, 0.1065626393f,
                             -0.0752896400f, 0.0429096138f, -0.0161657367f, 0.0028662257f);
    turns = select(abs(y) > abs(x), 0.25f - turns, turns);
    return copy_sign(select(x < 0.0f, 0.5f - turns, turns), y);
}

// Within 3e-6, relative.
HOARFROST_INLINE Float exp2(Float x) {
    x = clamp(x, -126.0f, 126.0f);
    const Float whole = round(x);
    const Float rest = (x - whole) * std::numbers::ln2_v<float>;
    return from_bits(truncate(whole + 127.0f) << 23) *
           polynomial(rest, 1.0f, 1.0f, 1 / 2.0f, 1 / 6.0f, 1 / 24.0f, 1 / 120.0f);
}
HOARFROST_INLINE Float exp(Float x) { return exp2(x * std::numbers::log2e_v<float>); }

// By the series of artanh, on a mantissa near 1: within 1e-7. For positive x.
HOARFROST_INLINE Float log2(Float x) {
    constexpr uint32_t sqrt_half = 0x3f3504f3;
    const UInt shifted = bits_of(x) + (0x3f800000U - sqrt_half);
    const Float mantissa = from_bits((shifted & 0x007fffffU) + sqrt_half);
    const Float s = (mantissa - 1.0f) / (mantissa + 1.0f);
    return mul_add(s * (2 * std::numbers::log2e_v<float>), polynomial(s * s, 1.0f, 1 / 3.0f, 1 / 5.0f, 1 / 7.0f),
                   to_float(shifted >> 23) - 127.0f);
}
HOARFROST_INLINE Float pow(Float base, Float exponent) { return exp2(log2(max(base, 1e-30f)) * exponent); }

// Takes the first branch with the given chance, and stretches `random` so that it is uniform again.
HOARFROST_INLINE Mask choose(Float chance, Float& random) {
    const Mask first = random < chance;
    random = min(select(first, random, random - chance) / select(first, chance, 1.0f - chance), almost_one);
    return first;
}

// Veach's power heuristic, in a form that no density can overflow.
HOARFROST_INLINE Float mis_weight(Float pdf, Float other_pdf) {
    return 1.0f / (1.0f + sqr(min(other_pdf / max(pdf, 1e-20f), 1e15f)));
}

}  // namespace hoarfrost::HOARFROST_ISA
