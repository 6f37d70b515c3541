#pragma once

#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

// Wellons's lowbias32.
HOARFROST_INLINE UInt hash(UInt x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

// Lets each bit depend on those below it: Owen scrambling of a bit-reversed number (Laine and Karras 2011, with
// Vegdahl's constants).
HOARFROST_INLINE UInt scramble(UInt x, UInt seed) {
    x = x ^ (x * 0x3d20adeaU);
    x = (x + seed) * ((seed >> 16) | 1U);
    x = x ^ (x * 0x05526c56U);
    return x ^ (x * 0x53a22864U);
}

// Sobol's second generator matrix, which is Pascal's triangle modulo 2. The result is bit-reversed.
HOARFROST_INLINE UInt pascal(UInt x) {
    x = x ^ (x >> 16);
    x = x ^ ((x & 0xff00ff00U) >> 8);
    x = x ^ ((x & 0xf0f0f0f0U) >> 4);
    x = x ^ ((x & 0xccccccccU) >> 2);
    return x ^ ((x & 0xaaaaaaaaU) >> 1);
}

// Owen-scrambled Sobol points, shuffled anew for each pair of dimensions (Burley 2020).
// For given settings they depend on nothing but the seed, pixel, sample and dimension.
struct Sampler {
    UInt pixel_seed;
    UInt reversed_sample;

    // The pixels of a 16x16 square take turns on one sequence, 2^run_bits samples at a time and in Morton order, so
    // that neighbours fill each other's gaps and the noise that is left is fine-grained (Ahmed and Wonka 2020).
    HOARFROST_INLINE static Sampler at(UInt x, UInt y, UInt sample, uint32_t seed, int run_bits) {
        const auto spread = [](UInt bits) {
            bits = ((bits & 15U) | ((bits & 15U) << 2)) & 0x33U;
            return (bits | (bits << 1)) & 0x55U;
        };
        const UInt turn = ((sample >> run_bits) << 8) | spread(x) | (spread(y) << 1);
        return {hash((y >> 4 << 16) + (x >> 4) + seed * 0x632be5abU) ^ seed,
                reverse_bits((turn << run_bits) | (sample & ((1U << run_bits) - 1)))};
    }

    // For the place within the pixel. There a pixel's runs join up however many it takes, which resolves edges better.
    HOARFROST_INLINE Vec2 in_pixel(int run_bits, int max_samples) const {
        const UInt index = reverse_bits(reversed_sample);
        const UInt sample = (index >> (run_bits + 8) << run_bits) | (index & ((1U << run_bits) - 1));
        const UInt first = ((index >> run_bits) & 255U)
                           << static_cast<int>(std::bit_width(static_cast<unsigned>(max_samples - 1)));
        return Sampler{pixel_seed, reverse_bits(first | sample)}.pair(0U);
    }

    // One of 2^bits samples that take this one's place, and are stratified with those of all the others.
    HOARFROST_INLINE Sampler split(int bits, uint32_t part) const {
        return {pixel_seed, (reversed_sample >> bits) | UInt(part << (32 - bits))};
    }

    HOARFROST_INLINE Vec2 pair(UInt dimension) const {
        const UInt seed = hash(pixel_seed + dimension * 0x9e3779b9U);
        const UInt index = reverse_bits(scramble(reversed_sample, seed));
        const UInt seed_x = (seed ^ (seed >> 15)) * 0x2c1b3c6dU;
        const UInt seed_y = (seed ^ (seed >> 13)) * 0x297a2d39U;
        return {to_unit(scramble(index, seed_x)), to_unit(scramble(pascal(index), seed_y))};
    }

private:
    HOARFROST_INLINE static Float to_unit(UInt reversed) { return to_float(reverse_bits(reversed) >> 8) * 0x1p-24f; }
};

}  // namespace hoarfrost::HOARFROST_ISA
