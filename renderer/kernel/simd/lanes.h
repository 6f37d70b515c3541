#pragma once

// This header and trigonometry.h alone know Highway. Everything built on them is compiled once for each instruction
// set, inside the namespace HOARFROST_ISA, so that the linker cannot give one set's inline function to another.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <hwy/highway.h>

#define HOARFROST_INLINE [[gnu::always_inline]] inline

namespace hoarfrost::HOARFROST_ISA {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int lanes = HOARFROST_LANES;
using FloatTag = hn::FixedTag<float, lanes>;
using UIntTag = hn::FixedTag<uint32_t, lanes>;
using IntTag = hn::FixedTag<int32_t, lanes>;
static_assert(hn::MaxLanes(hn::ScalableTag<float>()) == lanes, "Highway chose another target than the build asked for");

struct Mask {
    hn::Mask<FloatTag> raw;

    HOARFROST_INLINE static Mask first(int count) { return {hn::FirstN(FloatTag(), count)}; }
    HOARFROST_INLINE static Mask of(bool value) { return first(value ? lanes : 0); }
};

struct Float {
    hn::Vec<FloatTag> raw;

    Float() = default;
    HOARFROST_INLINE Float(hn::Vec<FloatTag> value) : raw(value) {}
    HOARFROST_INLINE Float(float value) : raw(hn::Set(FloatTag(), value)) {}
    HOARFROST_INLINE static Float load(const float* values) { return hn::LoadU(FloatTag(), values); }
    HOARFROST_INLINE void store(float* values) const { hn::StoreU(raw, FloatTag(), values); }
};

struct UInt {
    hn::Vec<UIntTag> raw;

    UInt() = default;
    HOARFROST_INLINE UInt(hn::Vec<UIntTag> value) : raw(value) {}
    HOARFROST_INLINE UInt(uint32_t value) : raw(hn::Set(UIntTag(), value)) {}
    HOARFROST_INLINE static UInt lane_numbers() { return hn::Iota(UIntTag(), 0); }
    HOARFROST_INLINE static UInt load(const uint32_t* values) { return hn::LoadU(UIntTag(), values); }
    HOARFROST_INLINE void store(uint32_t* values) const { hn::StoreU(raw, UIntTag(), values); }
};

// A register's lanes as plain numbers.
template <class T>
struct alignas(4 * lanes) Spilled {
    T values[lanes];

    Spilled() = default;
    template <class Register>
    HOARFROST_INLINE explicit Spilled(Register source) {
        source.store(values);
    }
    HOARFROST_INLINE T& operator[](int lane) { return values[lane]; }
    HOARFROST_INLINE T operator[](int lane) const { return values[lane]; }
};
using Floats = Spilled<float>;
using UInts = Spilled<uint32_t>;

HOARFROST_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HOARFROST_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HOARFROST_INLINE Mask operator~(Mask a) { return {hn::Not(a.raw)}; }
HOARFROST_INLINE void operator&=(Mask& a, Mask b) { a = a & b; }
HOARFROST_INLINE void operator|=(Mask& a, Mask b) { a = a | b; }
HOARFROST_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.raw); }
HOARFROST_INLINE int count(Mask mask) { return static_cast<int>(hn::CountTrue(FloatTag(), mask.raw)); }
HOARFROST_INLINE int first_lane(Mask mask) { return static_cast<int>(hn::FindFirstTrue(FloatTag(), mask.raw)); }

template <class Visit>
HOARFROST_INLINE void for_each_lane(Mask mask, Visit visit) {
    uint64_t bits = 0;
    hn::StoreMaskBits(FloatTag(), mask.raw, reinterpret_cast<uint8_t*>(&bits));
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

HOARFROST_INLINE Float operator+(Float a, Float b) { return a.raw + b.raw; }
HOARFROST_INLINE Float operator-(Float a, Float b) { return a.raw - b.raw; }
HOARFROST_INLINE Float operator*(Float a, Float b) { return a.raw * b.raw; }
HOARFROST_INLINE Float operator/(Float a, Float b) { return a.raw / b.raw; }
HOARFROST_INLINE Float operator-(Float a) { return hn::Neg(a.raw); }
HOARFROST_INLINE void operator+=(Float& a, Float b) { a = a + b; }
HOARFROST_INLINE void operator*=(Float& a, Float b) { a = a * b; }
HOARFROST_INLINE Mask operator==(Float a, Float b) { return {a.raw == b.raw}; }
HOARFROST_INLINE Mask operator<(Float a, Float b) { return {a.raw < b.raw}; }
HOARFROST_INLINE Mask operator>(Float a, Float b) { return {a.raw > b.raw}; }
HOARFROST_INLINE Mask operator<=(Float a, Float b) { return {a.raw <= b.raw}; }
HOARFROST_INLINE Mask operator>=(Float a, Float b) { return {a.raw >= b.raw}; }

// Fused where the processor can, so never for values that must be the same on every instruction set.
HOARFROST_INLINE Float mul_add(Float a, Float b, Float c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
HOARFROST_INLINE Float min(Float a, Float b) { return hn::Min(a.raw, b.raw); }
HOARFROST_INLINE Float max(Float a, Float b) { return hn::Max(a.raw, b.raw); }
HOARFROST_INLINE Float abs(Float a) { return hn::Abs(a.raw); }
HOARFROST_INLINE Float sqrt(Float a) { return hn::Sqrt(a.raw); }
HOARFROST_INLINE Float floor(Float a) { return hn::Floor(a.raw); }
HOARFROST_INLINE Float round(Float a) { return hn::Round(a.raw); }
HOARFROST_INLINE Float copy_sign(Float size, Float sign) { return hn::CopySign(size.raw, sign.raw); }
HOARFROST_INLINE Float select(Mask mask, Float yes, Float no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }

HOARFROST_INLINE UInt operator+(UInt a, UInt b) { return a.raw + b.raw; }
HOARFROST_INLINE UInt operator-(UInt a, UInt b) { return a.raw - b.raw; }
HOARFROST_INLINE UInt operator*(UInt a, UInt b) { return a.raw * b.raw; }
HOARFROST_INLINE UInt operator&(UInt a, UInt b) { return hn::And(a.raw, b.raw); }
HOARFROST_INLINE UInt operator|(UInt a, UInt b) { return hn::Or(a.raw, b.raw); }
HOARFROST_INLINE UInt operator^(UInt a, UInt b) { return hn::Xor(a.raw, b.raw); }
HOARFROST_INLINE UInt operator<<(UInt a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
HOARFROST_INLINE UInt operator>>(UInt a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
HOARFROST_INLINE UInt operator<<(UInt a, UInt bits) { return a.raw << bits.raw; }
HOARFROST_INLINE UInt operator>>(UInt a, UInt bits) { return a.raw >> bits.raw; }
HOARFROST_INLINE Mask operator==(UInt a, UInt b) { return {hn::RebindMask(FloatTag(), a.raw == b.raw)}; }
HOARFROST_INLINE Mask operator!=(UInt a, UInt b) { return ~(a == b); }
HOARFROST_INLINE Mask operator<(UInt a, UInt b) { return {hn::RebindMask(FloatTag(), a.raw < b.raw)}; }
HOARFROST_INLINE Mask operator>(UInt a, UInt b) { return b < a; }
HOARFROST_INLINE UInt min(UInt a, UInt b) { return hn::Min(a.raw, b.raw); }
HOARFROST_INLINE UInt max(UInt a, UInt b) { return hn::Max(a.raw, b.raw); }
HOARFROST_INLINE UInt select(Mask mask, UInt yes, UInt no) {
    return hn::IfThenElse(hn::RebindMask(UIntTag(), mask.raw), yes.raw, no.raw);
}

HOARFROST_INLINE UInt bits_of(Float a) { return hn::BitCast(UIntTag(), a.raw); }
HOARFROST_INLINE Float from_bits(UInt a) { return hn::BitCast(FloatTag(), a.raw); }
// Both treat the integer as signed.
HOARFROST_INLINE Float to_float(UInt a) { return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), a.raw)); }
HOARFROST_INLINE UInt truncate(Float a) { return hn::BitCast(UIntTag(), hn::ConvertTo(IntTag(), a.raw)); }

// An index below `size` for any input, NaN too.
HOARFROST_INLINE UInt to_index(Float a, uint32_t size) { return min(truncate(a), UInt(size - 1)); }

HOARFROST_INLINE UInt reverse_bits(UInt value) {
    alignas(16) static constexpr uint8_t nibbles[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    alignas(16) static constexpr uint8_t byte_order[16] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};
    const hn::Repartition<uint8_t, UIntTag> bytes;
    const auto look_up = [&](UInt indices) {
        return UInt(hn::TableLookupBytes(hn::LoadDup128(bytes, nibbles), (indices & 0x0f0f0f0fU).raw));
    };
    const UInt mirrored = (look_up(value) << 4) | look_up(value >> 4);
    return hn::BitCast(UIntTag(), hn::TableLookupBytes(mirrored.raw, hn::LoadDup128(bytes, byte_order)));
}

// Plain loads, which overlap their cache misses better than gather instructions do.
template <class Element>
HOARFROST_INLINE UInt gather(const Element* base, UInt index) {
    UInts values(index);
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) values[lane] = base[values[lane]];
    return UInt::load(values.values);
}

template <class Element>
HOARFROST_INLINE void prefetch(const Element* base, UInt index) {
    const UInts indices(index);
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) __builtin_prefetch(base + indices[lane]);
}

// Moves a mask's lanes to the front. The order is found once, because Highway's Compress copies a table at every call.
class Compactor {
public:
    HOARFROST_INLINE explicit Compactor(Mask keep) : order_(order_of(keep)) {}
    HOARFROST_INLINE Float operator()(Float values) const { return hn::TableLookupLanes(values.raw, order_); }

private:
    using Order = decltype(hn::SetTableIndices(FloatTag(), static_cast<const int32_t*>(nullptr)));

    HOARFROST_INLINE static Order order_of(Mask keep) {
        int32_t sources[lanes] = {};
        int filled = 0;
        for_each_lane(keep, [&](int lane) { sources[filled++] = lane; });
        return hn::SetTableIndices(FloatTag(), sources);
    }

    Order order_;
};

struct Quad {
    Float x, y, z, w;
};

// Swaps rows and columns within each group of four lanes.
HOARFROST_INLINE Quad transpose(const Quad& in) {
    const FloatTag tag;
    const auto a = hn::InterleaveLower(tag, in.x.raw, in.z.raw);
    const auto b = hn::InterleaveLower(tag, in.y.raw, in.w.raw);
    const auto c = hn::InterleaveUpper(tag, in.x.raw, in.z.raw);
    const auto d = hn::InterleaveUpper(tag, in.y.raw, in.w.raw);
    return {hn::InterleaveLower(tag, a, b), hn::InterleaveUpper(tag, a, b), hn::InterleaveLower(tag, c, d),
            hn::InterleaveUpper(tag, c, d)};
}

template <int width, class Address>
HOARFROST_INLINE auto load_every_fourth(const Address& address, int lane) {
    const hn::FixedTag<float, width> tag;
    if constexpr (width == 4) {
        return hn::LoadU(tag, reinterpret_cast<const float*>(address(lane)));
    } else {
        return hn::Combine(tag, load_every_fourth<width / 2>(address, lane + width / 2),
                           load_every_fourth<width / 2>(address, lane));
    }
}

// The four floats at address(lane), for each lane. Plain loads and shuffles beat four gathers several times over.
template <class Address>
HOARFROST_INLINE Quad load_quads(const Address& address) {
    return transpose({load_every_fourth<lanes>(address, 0), load_every_fourth<lanes>(address, 1),
                      load_every_fourth<lanes>(address, 2), load_every_fourth<lanes>(address, 3)});
}

// Adds each lane's four values to the floats at address(lane). Lanes may share an address.
template <class Address>
HOARFROST_INLINE void add_quads(const Quad& values, Mask mask, const Address& address) {
    const Quad rows = transpose(values);
    const Floats spilled[4] = {Floats(rows.x), Floats(rows.y), Floats(rows.z), Floats(rows.w)};
    const hn::FixedTag<float, 4> tag;
    for_each_lane(mask, [&](int lane) {
        auto* sum = reinterpret_cast<float*>(address(lane));
        hn::StoreU(hn::LoadU(tag, sum) + hn::Load(tag, spilled[lane & 3].values + (lane & ~3)), tag, sum);
    });
}

// Whether the lanes agree within each group of four.
HOARFROST_INLINE bool is_uniform_by_fours(UInt x) {
    return hn::AllTrue(UIntTag(), hn::Eq(x.raw, hn::Broadcast<0>(x.raw)));
}

// As add_quads, where each group of four lanes has one address.
template <class Address>
HOARFROST_INLINE void add_quads_by_fours(const Quad& values, Mask mask, const Address& address) {
    const auto kept = [&](Float value) { return hn::IfThenElseZero(mask.raw, value.raw); };
    const Quad rows = transpose({kept(values.x), kept(values.y), kept(values.z), kept(values.w)});
    const Floats totals((rows.x + rows.y) + (rows.z + rows.w));
    const hn::FixedTag<float, 4> tag;
    for (int lane = 0; lane < lanes; lane += 4) {
        auto* sum = reinterpret_cast<float*>(address(lane));
        hn::StoreU(hn::LoadU(tag, sum) + hn::Load(tag, totals.values + lane), tag, sum);
    }
}

}  // namespace hoarfrost::HOARFROST_ISA
