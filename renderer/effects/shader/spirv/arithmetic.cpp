// SPIR-V's own operations, on a Graph's.

#include <algorithm>

#include "effects/shader/spirv/evaluator.h"

namespace hoarfrost::gdshader {
namespace {

using Four = const std::array<Value, 4>&;
using Formula = Value (*)(Four);

Value int_add(Operand a, Operand b) { return make(Op::int_add, a, b); }
Value int_subtract(Operand a, Operand b) { return make(Op::int_subtract, a, b); }
Value int_multiply(Operand a, Operand b) { return make(Op::int_multiply, a, b); }
Value uint_less(Operand a, Operand b) { return make(Op::uint_less, a, b); }
Value uint_remainder(Value a, Value b) { return int_subtract(a, int_multiply(make(Op::uint_divide, a, b), b)); }
Value negated_if(Value truth, Value a) { return int_subtract(a ^ truth, truth); }
Value shift_right_signed(Value a, Value bits) { return ((a ^ is_negative_int(a)) >> bits) ^ is_negative_int(a); }

// With the divisor's sign, as Mesa has it.
Value int_modulo(Value a, Value b) {
    const Value rest = negated_if(is_negative_int(a), uint_remainder(int_abs(a), int_abs(b)));
    return int_add(rest, make(Op::and_not, b & is_negative_int(a ^ b), make(Op::int_equal, rest, 0U)));
}

Value to_uint(Value a) { return select(a < 0x1p31f, make(Op::to_int, a), make(Op::to_int, a - 0x1p31f) ^ sign_bit); }

Value low_bits(Value count) { return select(uint_less(count, 32U), int_subtract(1U << count, 1U), all_bits); }

Value signed_field(Four x) {
    const Value spare = int_subtract(32U, x[2]);
    return shift_right_signed((x[0] >> x[1]) << spare, spare) & ~make(Op::int_equal, x[2], 0U);
}

Value reversed_bits(Four x) {
    Value bits = x[0];
    uint32_t width = 1;
    for (const uint32_t mask : {0x55555555U, 0x33333333U, 0x0f0f0f0fU, 0x00ff00ffU, 0x0000ffffU}) {
        bits = ((bits >> width) & mask) | ((bits & mask) << width);
        width *= 2;
    }
    return bits;
}

Value high_product(Four x) {
    const auto part = [&](uint32_t first, uint32_t second) {
        return int_multiply((x[0] >> first) & 0xffffU, (x[1] >> second) & 0xffffU);
    };
    const Value middle = int_add(part(16, 0), part(0, 0) >> 16U);
    return int_add(int_add(part(16, 16), middle >> 16U), int_add(part(0, 16), middle & 0xffffU) >> 16U);
}

Value high_signed_product(Four x) {
    return int_subtract(high_product(x), int_add(x[1] & is_negative_int(x[0]), x[0] & is_negative_int(x[1])));
}

template <Op op>
Value directly(Four x) {
    return make(op, x[0], x[1]);
}

// clang-format off
const std::map<spv::Op, Formula> formulas{
    {spv::OpFAdd, directly<Op::add>},
    {spv::OpFSub, directly<Op::subtract>},
    {spv::OpFMul, directly<Op::multiply>},
    {spv::OpVectorTimesScalar, directly<Op::multiply>},
    {spv::OpMatrixTimesScalar, directly<Op::multiply>},
    {spv::OpFDiv, directly<Op::divide>},
    {spv::OpFNegate, [](Four x) { return -x[0]; }},
    {spv::OpFMod, [](Four x) { return x[0] - x[1] * floor(x[0] / x[1]); }},
    {spv::OpFOrdEqual, directly<Op::equal>},
    {spv::OpFOrdNotEqual, [](Four x) { return ~make(Op::equal, x[0], x[1]); }},
    {spv::OpFUnordNotEqual, [](Four x) { return ~make(Op::equal, x[0], x[1]); }},
    {spv::OpFOrdLessThan, directly<Op::less>},
    {spv::OpFOrdLessThanEqual, directly<Op::less_equal>},
    {spv::OpFOrdGreaterThan, [](Four x) { return x[1] < x[0]; }},
    {spv::OpFOrdGreaterThanEqual, [](Four x) { return x[1] <= x[0]; }},
    {spv::OpIsNan, [](Four x) { return uint_less(infinity, abs(x[0])); }},
    {spv::OpIsInf, [](Four x) { return make(Op::int_equal, abs(x[0]), infinity); }},

    {spv::OpIAdd, directly<Op::int_add>},
    {spv::OpISub, directly<Op::int_subtract>},
    {spv::OpIMul, directly<Op::int_multiply>},
    {spv::OpSNegate, [](Four x) { return int_subtract(0U, x[0]); }},
    {spv::OpUDiv, directly<Op::uint_divide>},
    {spv::OpSDiv, [](Four x) { return negated_if(is_negative_int(x[0] ^ x[1]), make(Op::uint_divide, int_abs(x[0]), int_abs(x[1]))); }},
    {spv::OpUMod, [](Four x) { return uint_remainder(x[0], x[1]); }},
    {spv::OpSMod, [](Four x) { return int_modulo(x[0], x[1]); }},
    {spv::OpIEqual, directly<Op::int_equal>},
    {spv::OpINotEqual, [](Four x) { return ~make(Op::int_equal, x[0], x[1]); }},
    {spv::OpULessThan, directly<Op::uint_less>},
    {spv::OpULessThanEqual, [](Four x) { return ~uint_less(x[1], x[0]); }},
    {spv::OpUGreaterThan, [](Four x) { return uint_less(x[1], x[0]); }},
    {spv::OpUGreaterThanEqual, [](Four x) { return ~uint_less(x[0], x[1]); }},
    {spv::OpSLessThan, [](Four x) { return int_less(x[0], x[1]); }},
    {spv::OpSLessThanEqual, [](Four x) { return ~int_less(x[1], x[0]); }},
    {spv::OpSGreaterThan, [](Four x) { return int_less(x[1], x[0]); }},
    {spv::OpSGreaterThanEqual, [](Four x) { return ~int_less(x[0], x[1]); }},

    {spv::OpConvertFToS, [](Four x) { return make(Op::to_int, x[0]); }},
    {spv::OpConvertFToU, [](Four x) { return to_uint(x[0]); }},
    {spv::OpConvertSToF, [](Four x) { return make(Op::from_int, x[0]); }},
    {spv::OpConvertUToF, [](Four x) { return make(Op::from_int, x[0] >> 16U) * 65536.0f + make(Op::from_int, x[0] & 0xffffU); }},

    {spv::OpLogicalAnd, directly<Op::bit_and>},
    {spv::OpLogicalOr, directly<Op::bit_or>},
    {spv::OpLogicalNotEqual, directly<Op::bit_xor>},
    {spv::OpLogicalEqual, directly<Op::int_equal>},
    {spv::OpLogicalNot, [](Four x) { return ~x[0]; }},
    {spv::OpSelect, [](Four x) { return select(x[0], x[1], x[2]); }},

    {spv::OpBitwiseAnd, directly<Op::bit_and>},
    {spv::OpBitwiseOr, directly<Op::bit_or>},
    {spv::OpBitwiseXor, directly<Op::bit_xor>},
    {spv::OpNot, [](Four x) { return ~x[0]; }},
    {spv::OpShiftLeftLogical, directly<Op::shift_left>},
    {spv::OpShiftRightLogical, directly<Op::shift_right>},
    {spv::OpShiftRightArithmetic, [](Four x) { return shift_right_signed(x[0], x[1]); }},
    {spv::OpBitCount, [](Four x) { return bit_count(x[0]); }},
    {spv::OpBitReverse, reversed_bits},
    {spv::OpBitFieldUExtract, [](Four x) { return (x[0] >> x[1]) & low_bits(x[2]); }},
    {spv::OpBitFieldSExtract, signed_field},
    {spv::OpBitFieldInsert, [](Four x) { return x[0] ^ ((x[0] ^ (x[1] << x[2])) & (low_bits(x[3]) << x[2])); }},
};

// For the two halves of a struct.
const std::map<spv::Op, std::pair<Formula, Formula>> paired_formulas{
    {spv::OpIAddCarry, {directly<Op::int_add>, [](Four x) { return uint_less(int_add(x[0], x[1]), x[0]) & 1U; }}},
    {spv::OpISubBorrow, {directly<Op::int_subtract>, [](Four x) { return uint_less(x[0], x[1]) & 1U; }}},
    {spv::OpUMulExtended, {directly<Op::int_multiply>, high_product}},
    {spv::OpSMulExtended, {directly<Op::int_multiply>, high_signed_product}},
};
// clang-format on

// Of matrices by columns, where a vector is one row on the left and one column on the right.
Values product(const Values& left, const Values& right, size_t inner) {
    const size_t rows = left.size() / inner;
    Values result;
    for (size_t column = 0; column < right.size(); column += inner) {
        for (size_t row = 0; row < rows; ++row) {
            Value sum = left[row] * right[column];
            for (size_t i = 1; i < inner; ++i) sum = sum + left[i * rows + row] * right[column + i];
            result.push_back(sum);
        }
    }
    return result;
}

size_t root_of(size_t square) { return static_cast<size_t>(std::lround(std::sqrt(square))); }

}  // namespace

// From the last product to the first, as Mesa sums them: the order decides a hash's pattern.
Value dot(std::span<const Value> a, std::span<const Value> b) {
    Value sum = a.back() * b.back();
    for (size_t i = a.size() - 1; i-- > 0;) sum = sum + a[i] * b[i];
    return sum;
}

Value int_less(Value a, Value b) { return uint_less(a ^ sign_bit, b ^ sign_bit); }
Value is_negative_int(Value a) { return uint_less(~sign_bit, a); }
Value int_abs(Value a) { return negated_if(is_negative_int(a), a); }

Value bit_count(Value a) {
    a = int_subtract(a, (a >> 1U) & 0x55555555U);
    a = int_add(a & 0x33333333U, (a >> 2U) & 0x33333333U);
    return int_multiply(int_add(a, a >> 4U) & 0x0f0f0f0fU, 0x01010101U) >> 24U;
}

std::optional<Values> arithmetic(spv::Op op, const Arguments& arguments, uint32_t size) {
    if (arguments.empty() || std::ranges::any_of(arguments, &Values::empty)) return {};
    if (const auto formula = formulas.find(op); formula != formulas.end())
        return each_component(arguments, size, formula->second);
    if (const auto pair = paired_formulas.find(op); pair != paired_formulas.end()) {
        Values both = each_component(arguments, size / 2, pair->second.first);
        both.append_range(each_component(arguments, size / 2, pair->second.second));
        return both;
    }
    const Values &a = arguments[0], &b = arguments.back();
    Values result;
    switch (op) {
        case spv::OpDot:
            return Values{dot(a, b)};
        case spv::OpMatrixTimesVector:
        case spv::OpVectorTimesMatrix:
        case spv::OpMatrixTimesMatrix:
        case spv::OpOuterProduct:
            return product(a, b, root_of(a.size() * b.size() / size));
        case spv::OpTranspose:
            // Godot has only square matrices.
            for (size_t i = 0, side = root_of(size); i < size; ++i)
                result.push_back(a[std::min<size_t>(i % side * side + i / side, size - 1)]);
            return result;
        case spv::OpAny:
        case spv::OpAll:
            result = {a[0]};
            for (const Value truth : a) result[0] = op == spv::OpAny ? result[0] | truth : result[0] & truth;
            return result;
        default:
            return {};
    }
}

}  // namespace hoarfrost::gdshader
