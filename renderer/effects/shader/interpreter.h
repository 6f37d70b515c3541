#pragma once

// Runs a shader's code over the lanes.

#include "effects/shader/program.h"
#include "kernel/simd/trigonometry.h"
#include "scene/limits.h"

namespace hoarfrost::HOARFROST_ISA {

using gdshader::Op;
using gdshader::Step;

template <class Function>
HOARFROST_INLINE void on_floats(const Step* step, const Step* end, Float* registers, const Function& function) {
    do {
        registers[step->to] = function(registers[step->a], registers[step->b], registers[step->c]);
    } while (++step != end);
}

template <class Function>
HOARFROST_INLINE void on_bits(const Step* step, const Step* end, Float* registers, const Function& function) {
    on_floats(step, end, registers,
              [&](Float a, Float b, Float c) { return from_bits(function(bits_of(a), bits_of(b), bits_of(c))); });
}

HOARFROST_INLINE Float truth(Mask mask) { return from_bits(select(mask, UInt(~0U), UInt(0U))); }

// By zero, it gives all bits set, as graphics cards do.
inline UInt quotient(UInt a, UInt b) {
    UInts dividends(a);
    const UInts divisors(b);
    for (int lane = 0; lane < lanes; ++lane)
        dividends[lane] = divisors[lane] != 0 ? dividends[lane] / divisors[lane] : ~0U;
    return UInt::load(dividends.values);
}

// Returns false for an operation that needs more than its operands.
HOARFROST_INLINE bool run_pure(Op op, const Step* first, const Step* end, Float* registers) {
    const auto floats = [&](const auto& function) { return on_floats(first, end, registers, function), true; };
    const auto bits = [&](const auto& function) { return on_bits(first, end, registers, function), true; };
    // clang-format off
    switch (op) {
        case Op::copy: return floats([](Float a, Float, Float) { return a; });
        case Op::select: return bits([](UInt a, UInt b, UInt c) { return c ^ ((b ^ c) & a); });
        case Op::bit_and: return bits([](UInt a, UInt b, UInt) { return a & b; });
        case Op::bit_or: return bits([](UInt a, UInt b, UInt) { return a | b; });
        case Op::bit_xor: return bits([](UInt a, UInt b, UInt) { return a ^ b; });
        case Op::and_not: return bits([](UInt a, UInt b, UInt) { return a & (b ^ ~0U); });
        case Op::add: return floats([](Float a, Float b, Float) { return a + b; });
        case Op::subtract: return floats([](Float a, Float b, Float) { return a - b; });
        case Op::multiply: return floats([](Float a, Float b, Float) { return a * b; });
        case Op::divide: return floats([](Float a, Float b, Float) { return a / b; });
        // As on graphics cards, these pass over what is not a number.
        case Op::min: return floats([](Float a, Float b, Float) { return select(b == b, select(a < b, a, b), a); });
        case Op::max: return floats([](Float a, Float b, Float) { return select(b == b, select(a > b, a, b), a); });
        case Op::clamp: return floats([](Float a, Float b, Float c) { return min(select(a > b, a, b), c); });
        // This form is exact at both ends, which a scissor at 1 relies on.
        case Op::mix: return floats([](Float a, Float b, Float c) { return a * (1.0f - c) + b * c; });
        case Op::floor: return floats([](Float a, Float, Float) { return floor(a); });
        case Op::fract: return floats([](Float a, Float, Float) { return fract(a); });
        case Op::round: return floats([](Float a, Float, Float) { return round(a); });
        case Op::sqrt: return floats([](Float a, Float, Float) { return sqrt(a); });
        case Op::sin: return floats([](Float a, Float, Float) { return sin(a); });
        case Op::cos: return floats([](Float a, Float, Float) { return cos(a); });
        case Op::atan2: return floats([](Float a, Float b, Float) { return atan2_turns(a, b) * (2 * pi); });
        case Op::exp2: return floats([](Float a, Float, Float) { return exp2(a); });
        case Op::log2: return floats([](Float a, Float, Float) { return select(a > 0.0f, log2(a), -infinity); });
        case Op::less: return floats([](Float a, Float b, Float) { return truth(a < b); });
        case Op::less_equal: return floats([](Float a, Float b, Float) { return truth(a <= b); });
        case Op::equal: return floats([](Float a, Float b, Float) { return truth(a == b); });
        case Op::int_add: return bits([](UInt a, UInt b, UInt) { return a + b; });
        case Op::int_subtract: return bits([](UInt a, UInt b, UInt) { return a - b; });
        case Op::int_multiply: return bits([](UInt a, UInt b, UInt) { return a * b; });
        case Op::uint_divide: return bits([](UInt a, UInt b, UInt) { return quotient(a, b); });
        case Op::shift_left: return bits([](UInt a, UInt b, UInt) { return a << (b & 31U); });
        case Op::shift_right: return bits([](UInt a, UInt b, UInt) { return a >> (b & 31U); });
        case Op::int_equal: return bits([](UInt a, UInt b, UInt) { return bits_of(truth(a == b)); });
        case Op::uint_less: return bits([](UInt a, UInt b, UInt) { return bits_of(truth(a < b)); });
        case Op::to_int: return floats([](Float a, Float, Float) { return from_bits(truncate(a)); });
        case Op::from_int: return floats([](Float a, Float, Float) { return to_float(bits_of(a)); });
        case Op::multiply_add: return floats([](Float a, Float b, Float c) { return a * b + c; });
        case Op::add_multiply: return floats([](Float a, Float b, Float c) { return (a + b) * c; });
        case Op::add_add: return floats([](Float a, Float b, Float c) { return a + b + c; });
        case Op::multiply_fract: return floats([](Float a, Float b, Float) { return fract(a * b); });
        case Op::add_multiply_fract: return floats([](Float a, Float b, Float c) { return fract((a + b) * c); });
        default: return false;
    }
    // clang-format on
}

// `read_textures(op, first, end)` does the runs that sample or measure textures.
template <class ReadTextures>
void interpret(const gdshader::Code& code, const gdshader::Tables& tables, Float* registers,
               const ReadTextures& read_textures) {
    constexpr size_t least_work_of_a_turn = max_shader_work / max_shader_turns;
    size_t work = 0;
    const Step* step = code.steps.data();
    for (const gdshader::Run *run = code.runs.data(), *last = run + code.runs.size(); run != last;
         step += run++->count) {
        const Step* const end = step + run->count;
        if (run_pure(run->op, step, end, registers)) continue;
        if (run->op == Op::look_up) {
            for (const Step* own = step; own != end; ++own) {
                const std::vector<uint32_t>& table = tables[own->detail];
                registers[own->to] =
                    from_bits(gather(table.data(), min(bits_of(registers[own->a]), UInt(table.size() - 1))));
            }
        } else if (run->op == Op::enter_loop || run->op == Op::repeat_loop) {
            // Each end leads to the other, or lets the run after it go next.
            const gdshader::Loop& loop = code.loops[step->detail];
            const bool goes_on = any(bits_of(registers[step->a]) != 0U);
            const ptrdiff_t direction = run->op == Op::enter_loop ? (goes_on ? 0 : 1) : (goes_on ? -1 : 0);
            run += direction * (loop.runs + 1);
            step += direction * (loop.steps + 1);
            if (goes_on) work += loop.steps > least_work_of_a_turn ? loop.steps : least_work_of_a_turn;
            if (work > max_shader_work) refuse_endless(loop);
        } else {
            read_textures(run->op, step, end);
        }
    }
}

}  // namespace hoarfrost::HOARFROST_ISA
