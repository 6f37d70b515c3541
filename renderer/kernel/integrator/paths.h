#pragma once

#include <cstring>
#include <memory>

#include "kernel/sampler.h"
#include "kernel/surface_interaction.h"

namespace hoarfrost::HOARFROST_ISA {

// Ray::state holds the bounces in its low bits, these flags, and the holes passed since the last bounce on top.
enum PathState : uint32_t {
    bounce_bits = 0x7f,
    camera_path = 1U << 7,      // has only passed through things, so a miss shows the backdrop
    on_catcher = 1U << 8,       // carries light to a shadow catcher
    leaving_catcher = 1U << 9,  // and starts on it
    rough_bounce = 1U << 10,    // last reflected from a rough surface, whose shadow rays pass through glass
    refracted = 1U << 11,       // has passed through glass since then
    skips_object = 1U << 12,    // starts inside a cut, and passes through Ray::ignored
    culling = 1U << 13,         // passes through the backs of single-sided surfaces
    from_emitter = 1U << 14,    // a shadow ray to a glowing surface
    unguided = 1U << 15,        // has met only clear glass, so the albedo is still to be found
    dispersed = 1U << 16,       // has been bent as one wavelength, so it shows only that colour of what it finds
    one_pass = 1U << 17,
};

// A ray that passes this many holes in a row is stopped.
inline constexpr uint32_t most_passes = 4096;

// Random dimensions: two pairs for the camera, these pairs for each bounce, the wavelength, then one for each alpha
// test.
enum Draw : uint32_t { draw_scatter, draw_light, draw_roulette, draw_choice, draws_per_bounce };
inline constexpr uint32_t wavelength_dimension = 1023, first_alpha_dimension = 1024;

struct Ray {
    Vec3 origin, direction;
    Float start;  // the last hole passed
    Float end;    // of a shadow ray
    Float pdf;    // of the direction; for a shadow ray, the factor that applies once it meets glass
    Float width;  // of the pixel's beam at the origin
    UInt cell;    // in the tile's film
    UInt state;
    UInt ignored;  // an object
    UInt media;
    Sampler sampler;

    HOARFROST_INLINE UInt bounces() const { return state & UInt(bounce_bits); }
    HOARFROST_INLINE Mask has(uint32_t flags) const { return (state & flags) == flags; }
    HOARFROST_INLINE Mask has_passed() const { return state > UInt(one_pass - 1); }
    HOARFROST_INLINE void set(uint32_t flag, Mask value) { state = select(value, state | flag, state & ~flag); }
    HOARFROST_INLINE UInt dimension(Draw draw) const { return bounces() * UInt(draws_per_bounce) + (2 + draw); }
    HOARFROST_INLINE Vec2 random(Draw draw) const { return sampler.pair(dimension(draw)); }
    // The same all along a path. Red, green and blue are at -1, 0 and 1.
    HOARFROST_INLINE Float wavelength() const { return mul_add(sampler.pair(wavelength_dimension).x, 3.0f, -1.5f); }
};

// A packet of paths. Only the weights of the block's frames are set or copied.
struct Paths {
    Ray ray;
    Hit hit;
    Vec3 weights[max_block];

    static int registers(int frames) {
        return static_cast<int>((sizeof(Paths) - (max_block - frames) * sizeof(Vec3)) / sizeof(Float));
    }

    void copy_to(Paths& other, int frames) const { std::memcpy(&other, this, registers(frames) * sizeof(Float)); }

    HOARFROST_INLINE Float strongest(int frames) const {
        Float most = 0.0f;
        for (int frame = 0; frame < frames; ++frame) most = max(most, max_component(weights[frame]));
        return most;
    }
};

// Hits that wait for the same work, compacted in structure-of-arrays form until they fill a packet.
class Queue {
public:
    int size() const { return size_; }
    bool has_storage() const { return capacity_ > 0; }

    void push(const Paths& paths, Mask active, int frames) {
        const int registers = Paths::registers(frames);
        if (size_ + lanes > capacity_ || registers != registers_) grow(registers);
        const auto* source = reinterpret_cast<const float*>(&paths);
        float* target = values_.get() + size_;
        const Compactor compact(active);
        for (int i = 0; i < registers; ++i, source += lanes, target += capacity_) {
            compact(Float::load(source)).store(target);
        }
        size_ += count(active);
    }

    // Spare lanes repeat the first, so that they are safe to shade.
    Mask pop(Paths& paths) {
        const int taken = size_ < lanes ? size_ : lanes;
        size_ -= taken;
        const Mask active = Mask::first(taken);
        const float* source = values_.get() + size_;
        auto* target = reinterpret_cast<float*>(&paths);
        for (int i = 0; i < registers_; ++i, source += capacity_, target += lanes) {
            select(active, Float::load(source), *source).store(target);
        }
        return active;
    }

private:
    // A type of this namespace, so that the library's code for it is this instruction set's own.
    struct Release {
        void operator()(const float* values) const { delete[] values; }
    };

    void grow(int registers) {
        const int capacity = 2 * size_ + 3 * lanes;
        std::unique_ptr<float, Release> values(new float[static_cast<size_t>(capacity) * registers]());
        for (ptrdiff_t i = 0; size_ > 0 && i < registers; ++i) {
            std::memcpy(values.get() + i * capacity, values_.get() + i * capacity_, size_ * sizeof(float));
        }
        values_ = std::move(values);
        capacity_ = capacity;
        registers_ = registers;
    }

    std::unique_ptr<float, Release> values_;
    int size_ = 0, capacity_ = 0, registers_ = 0;
};

}  // namespace hoarfrost::HOARFROST_ISA
