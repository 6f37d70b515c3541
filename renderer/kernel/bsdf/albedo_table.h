#pragma once

#include <utility>

#include "kernel/sampler.h"

namespace hoarfrost::HOARFROST_ISA {

// Two directional albedos of a lobe, by view angle and roughness, integrated from the lobe's own code.
class AlbedoTable {
public:
    // estimate(out, roughness, random) gives one sample of both in each lane, for a surface that faces +Z.
    template <class Estimate>
    explicit AlbedoTable(Estimate estimate) {
        for (int row = 0; row < size; ++row) {
            for (int column = 0; column < size; column += lanes) {
                const Float cosine = max(sqr(to_float(UInt::lane_numbers() + column) / (size - 1.0f)), 1e-3f);
                const Vec3 wo(safe_sqrt(1.0f - sqr(cosine)), 0.0f, cosine);
                Vec2 sum{0.0f, 0.0f};
                for (int sample = 0; sample < samples; ++sample) {
                    // A Fibonacci lattice.
                    const Vec2 random{(static_cast<float>(sample) + 0.5f) / samples,
                                      (static_cast<float>(sample * 233 % samples) + 0.5f) / samples};
                    const Vec2 value = estimate(wo, static_cast<float>(row) / (size - 1), random);
                    sum = {sum.x + value.x, sum.y + value.y};
                }
                store(row * size + column, Floats(sum.x / float{samples}), Floats(sum.y / float{samples}));
            }
        }
    }

    HOARFROST_INLINE Vec2 at(Float cosine, Float roughness) const {
        return among([this](int /*lane*/) { return this; }, cosine, roughness);
    }

    // Each lane reads table(lane).
    template <class Pick>
    HOARFROST_INLINE static Vec2 among(const Pick& table, Float cosine, Float roughness) {
        const Float x = safe_sqrt(cosine) * (size - 1.0f);
        const Float y = roughness * (size - 1.0f);
        const UInt column = to_index(x, size - 1);
        const UInt row = to_index(y, size - 1);
        const UInts index(row * UInt(size) + column);
        const Quad low = load_quads([&](int lane) { return table(lane)->entries_[index[lane]]; });
        const Quad high = load_quads([&](int lane) { return table(lane)->entries_[index[lane] + size]; });
        const Float across = x - to_float(column);
        const Float up = y - to_float(row);
        return {mix(mix(low.x, low.z, across), mix(high.x, high.z, across), up),
                mix(mix(low.y, low.w, across), mix(high.y, high.w, across), up)};
    }

private:
    static constexpr int size = 32;
    static constexpr int samples = 377;

    void store(int first, const Floats& a, const Floats& b) {
        for (int lane = 0; lane < lanes; ++lane) {
            entries_[first + lane][0] = a[lane];
            entries_[first + lane][1] = b[lane];
        }
    }

    float entries_[size * size][2];  // one load takes an entry and its neighbour
};

// A lobe with further parameters has a table for each step of them, which make(step) makes when first needed.
template <size_t count, AlbedoTable (*make)(int)>
class AlbedoTables {
public:
    // Between `steps` and the steps after them.
    static Vec2 at(UInt steps, Float towards_next, Float cosine, Float roughness) {
        static constexpr auto getters = list_getters(std::make_index_sequence<count>());
        const UInts wanted(steps);
        const AlbedoTable* tables[lanes][2];
        for (int lane = 0; lane < lanes; ++lane) {
            const bool as_before = lane > 0 && wanted[lane] == wanted[lane - 1];
            for (int i = 0; i < 2; ++i) tables[lane][i] = as_before ? tables[lane - 1][i] : getters[wanted[lane] + i]();
        }
        const Vec2 low = AlbedoTable::among([&](int lane) { return tables[lane][0]; }, cosine, roughness);
        const Vec2 high = AlbedoTable::among([&](int lane) { return tables[lane][1]; }, cosine, roughness);
        return {mix(low.x, high.x, towards_next), mix(low.y, high.y, towards_next)};
    }

private:
    template <size_t step>
    static const AlbedoTable* get() {
        static const AlbedoTable table = make(step);
        return &table;
    }

    template <size_t... steps>
    static constexpr std::array<const AlbedoTable* (*)(), count> list_getters(std::index_sequence<steps...> /*all*/) {
        return {get<steps>...};
    }
};

}  // namespace hoarfrost::HOARFROST_ISA
