// GLSL's functions, on a Graph's operations. Where GLSL leaves a result undefined, they give what shaders rely on.

#include <algorithm>

#include <spirv/unified1/GLSL.std.450.h>

#include "effects/shader/spirv/evaluator.h"

namespace hoarfrost::gdshader {
namespace {

using Scalars = const std::array<Value, 4>&;

Value lesser(Operand a, Operand b) { return make(Op::min, a, b); }
Value greater(Operand a, Operand b) { return make(Op::max, a, b); }
Value root(Value a) { return make(Op::sqrt, a); }
Value with_sign_of(Value sign, Value size) { return size | (sign & sign_bit); }
Value exponential(Value a) { return make(Op::exp2, a * std::numbers::log2e_v<float>); }
Value logarithm(Value a) { return make(Op::log2, a) * std::numbers::ln2_v<float>; }
Value whole_part(Value a) { return with_sign_of(a, floor(abs(a))); }
Value length_of(const Values& a) { return a.size() == 1 ? abs(a[0]) : root(dot(a, a)); }

// Drivers multiply out a small whole exponent, which gives a negative base a meaning. Otherwise it counts as 0.
Value power(Scalars x) {
    const float exponent = std::bit_cast<float>(x[1].constant().value_or(0));
    if (exponent < 1 || exponent > 8 || exponent != std::floor(exponent))
        return make(Op::exp2, make(Op::log2, x[0]) * x[1]) & (0.0f < x[0]);
    Value result = x[0].graph->of(1.0f), square = x[0];
    for (auto bits = static_cast<uint32_t>(exponent); bits != 0; bits >>= 1, square = square * square) {
        if ((bits & 1) != 0) result = result * square;
    }
    return result;
}

// With equal edges the quotient is infinite or no number, and the clamp makes a step of it.
Value smooth_step(Scalars x) {
    const Value t = make(Op::clamp, (x[2] - x[0]) / (x[1] - x[0]), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

Value other_leg(Value a) { return root(greater((1.0f - a) * (1.0f + a), 0.0f)); }

Value highest_bit(Value a) {
    for (uint32_t bits = 1; bits < 32; bits *= 2) a = a | (a >> bits);
    return make(Op::int_subtract, bit_count(a), 1U);
}

Value lowest_bit(Scalars x) { return highest_bit(x[0] & make(Op::int_subtract, 0U, x[0])); }
Value int_min(Value a, Value b) { return select(int_less(a, b), a, b); }
Value int_max(Value a, Value b) { return select(int_less(a, b), b, a); }
Value uint_min(Value a, Value b) { return select(make(Op::uint_less, a, b), a, b); }
Value uint_max(Value a, Value b) { return select(make(Op::uint_less, a, b), b, a); }

template <Op op>
Value unary(Scalars x) {
    return make(op, x[0]);
}

// clang-format off
const std::map<uint32_t, Value (*)(Scalars)> scalar_functions{
    {GLSLstd450Round, unary<Op::round>},
    {GLSLstd450RoundEven, unary<Op::round>},
    {GLSLstd450Floor, unary<Op::floor>},
    {GLSLstd450Fract, unary<Op::fract>},
    {GLSLstd450Ceil, [](Scalars x) { return -floor(-x[0]); }},
    {GLSLstd450Trunc, [](Scalars x) { return whole_part(x[0]); }},
    {GLSLstd450FAbs, [](Scalars x) { return abs(x[0]); }},
    {GLSLstd450FSign, [](Scalars x) { return ((0.0f < x[0]) & 1.0f) | ((x[0] < 0.0f) & -1.0f); }},
    {GLSLstd450FMin, [](Scalars x) { return lesser(x[0], x[1]); }},
    {GLSLstd450FMax, [](Scalars x) { return greater(x[0], x[1]); }},
    {GLSLstd450FClamp, [](Scalars x) { return make(Op::clamp, x[0], x[1], x[2]); }},
    {GLSLstd450FMix, [](Scalars x) { return make(Op::mix, x[0], x[1], x[2]); }},
    {GLSLstd450Step, [](Scalars x) { return (x[0] <= x[1]) & 1.0f; }},
    {GLSLstd450SmoothStep, smooth_step},
    {GLSLstd450Fma, [](Scalars x) { return x[0] * x[1] + x[2]; }},
    {GLSLstd450Ldexp, [](Scalars x) { return x[0] * make(Op::exp2, make(Op::from_int, x[1])); }},

    {GLSLstd450Radians, [](Scalars x) { return x[0] * (pi / 180); }},
    {GLSLstd450Degrees, [](Scalars x) { return x[0] * (180 / pi); }},
    {GLSLstd450Sin, unary<Op::sin>},
    {GLSLstd450Cos, unary<Op::cos>},
    {GLSLstd450Tan, [](Scalars x) { return make(Op::sin, x[0]) / make(Op::cos, x[0]); }},
    {GLSLstd450Asin, [](Scalars x) { return make(Op::atan2, x[0], other_leg(x[0])); }},
    {GLSLstd450Acos, [](Scalars x) { return make(Op::atan2, other_leg(x[0]), x[0]); }},
    {GLSLstd450Atan, [](Scalars x) { return make(Op::atan2, x[0], 1.0f); }},
    {GLSLstd450Atan2, [](Scalars x) { return make(Op::atan2, x[0], x[1]); }},
    {GLSLstd450Sinh, [](Scalars x) { return 0.5f * (exponential(x[0]) - exponential(-x[0])); }},
    {GLSLstd450Cosh, [](Scalars x) { return 0.5f * (exponential(x[0]) + exponential(-x[0])); }},
    {GLSLstd450Tanh, [](Scalars x) { return 1.0f - 2.0f / (exponential(2.0f * x[0]) + 1.0f); }},
    {GLSLstd450Asinh, [](Scalars x) { return with_sign_of(x[0], logarithm(abs(x[0]) + root(x[0] * x[0] + 1.0f))); }},
    {GLSLstd450Acosh, [](Scalars x) { return logarithm(x[0] + root(x[0] * x[0] - 1.0f)); }},
    {GLSLstd450Atanh, [](Scalars x) { return 0.5f * logarithm((1.0f + x[0]) / (1.0f - x[0])); }},
    {GLSLstd450Pow, power},
    {GLSLstd450Exp, [](Scalars x) { return exponential(x[0]); }},
    {GLSLstd450Log, [](Scalars x) { return logarithm(x[0]); }},
    {GLSLstd450Exp2, unary<Op::exp2>},
    {GLSLstd450Log2, unary<Op::log2>},
    {GLSLstd450Sqrt, unary<Op::sqrt>},
    {GLSLstd450InverseSqrt, [](Scalars x) { return 1.0f / root(x[0]); }},

    {GLSLstd450SAbs, [](Scalars x) { return int_abs(x[0]); }},
    {GLSLstd450SSign, [](Scalars x) { return is_negative_int(x[0]) | (~make(Op::int_equal, x[0], 0U) & 1U); }},
    {GLSLstd450SMin, [](Scalars x) { return int_min(x[0], x[1]); }},
    {GLSLstd450SMax, [](Scalars x) { return int_max(x[0], x[1]); }},
    {GLSLstd450SClamp, [](Scalars x) { return int_min(int_max(x[0], x[1]), x[2]); }},
    {GLSLstd450UMin, [](Scalars x) { return uint_min(x[0], x[1]); }},
    {GLSLstd450UMax, [](Scalars x) { return uint_max(x[0], x[1]); }},
    {GLSLstd450UClamp, [](Scalars x) { return uint_min(uint_max(x[0], x[1]), x[2]); }},
    {GLSLstd450FindILsb, lowest_bit},
    {GLSLstd450FindUMsb, [](Scalars x) { return highest_bit(x[0]); }},
    {GLSLstd450FindSMsb, [](Scalars x) { return highest_bit(x[0] ^ is_negative_int(x[0])); }},
};
// clang-format on

size_t side_of(const Values& matrix) {
    return matrix.size() == 16 ? 4 : matrix.size() == 9 ? 3 : matrix.size() == 4 ? 2 : 1;
}
Value determinant(const Values& matrix);

Value cofactor(const Values& matrix, size_t column, size_t row) {
    Values minor;
    for (size_t i = 0, side = side_of(matrix); i < matrix.size(); ++i) {
        if (i / side != column && i % side != row) minor.push_back(matrix[i]);
    }
    return (column + row) % 2 == 0 ? determinant(minor) : -determinant(minor);
}

Value determinant(const Values& matrix) {
    if (matrix.size() == 1) return matrix[0];
    Value sum = matrix[0] * cofactor(matrix, 0, 0);
    for (size_t row = 1; row < side_of(matrix); ++row) sum = sum + matrix[row] * cofactor(matrix, 0, row);
    return sum;
}

Values inverse(const Values& matrix) {
    const Value scale = 1.0f / determinant(matrix);
    Values result;
    for (size_t i = 0, side = side_of(matrix); i < matrix.size(); ++i)
        result.push_back(cofactor(matrix, i % side, i / side) * scale);
    return result;
}

// Each number becomes a field of the result, the first the lowest.
Value packed(const Values& numbers, Value (*encode)(Value, float largest), bool is_signed) {
    const uint32_t width = 32 / numbers.size(), mask = (1U << width) - 1;
    Value bits = numbers[0].graph->of(0U);
    for (uint32_t i = 0; i < numbers.size(); ++i)
        bits = bits | ((encode(numbers[i], static_cast<float>(is_signed ? mask / 2 : mask)) & mask) << (i * width));
    return bits;
}

Value to_unorm(Value a, float largest) {
    return make(Op::to_int, make(Op::round, make(Op::clamp, a, 0.0f, 1.0f) * largest));
}
Value to_snorm(Value a, float largest) {
    return make(Op::to_int, make(Op::round, make(Op::clamp, a, -1.0f, 1.0f) * largest));
}
Value to_half(Value a, float /*largest*/) {
    return (make(Op::int_add, lesser(abs(a), 65536.0f) * 0x1p-112f, 0x1000U) >> 13U) | ((a >> 16U) & 0x8000U);
}

Values unpacked(Value bits, uint32_t count, uint32_t function) {
    const uint32_t width = 32 / count, mask = (1U << width) - 1, half = mask / 2;
    Values numbers;
    for (uint32_t i = 0; i < count; ++i) {
        const Value field = (bits >> (i * width)) & mask;
        const Value centred = make(Op::from_int, make(Op::int_subtract, field ^ (half + 1), half + 1));
        const bool is_signed = function == GLSLstd450UnpackSnorm2x16 || function == GLSLstd450UnpackSnorm4x8;
        numbers.push_back(function == GLSLstd450UnpackHalf2x16
                              ? with_sign_of(field << 16U, ((field & half) << 13U) * 0x1p112f)
                          : is_signed ? greater(centred / static_cast<float>(half), -1.0f)
                                      : make(Op::from_int, field) / static_cast<float>(mask));
    }
    return numbers;
}

// The fractions or mantissas, and then the whole parts or exponents.
Values split(const Values& numbers, bool by_exponent) {
    Values parts;
    for (const Value a : numbers)
        parts.push_back(by_exponent ? ((a & 0x807fffffU) | 0.5f) & (0.0f < abs(a)) : a - whole_part(a));
    for (const Value a : numbers)
        parts.push_back(by_exponent ? make(Op::int_subtract, abs(a) >> 23U, 126U) & (0.0f < abs(a)) : whole_part(a));
    return parts;
}

std::optional<Values> vector_function(uint32_t number, const Arguments& arguments, uint32_t size) {
    const Values &a = arguments[0], &b = arguments[std::min<size_t>(1, arguments.size() - 1)], &c = arguments.back();
    const auto each = [&](const auto& function) { return each_component(arguments, size, function); };
    switch (number) {
        case GLSLstd450Length:
            return Values{length_of(a)};
        case GLSLstd450Distance:
            return Values{length_of(each_component(arguments, a.size(), [](Scalars x) { return x[0] - x[1]; }))};
        case GLSLstd450Normalize:
            return each([&](Scalars x) { return x[0] * (1.0f / length_of(a)); });
        case GLSLstd450Cross:
            return Values{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
        case GLSLstd450FaceForward:
            return each([&](Scalars x) { return select(dot(c, b) < 0.0f, x[0], -x[0]); });
        case GLSLstd450Reflect:
            return each([&](Scalars x) { return x[0] - 2.0f * dot(b, a) * x[1]; });
        case GLSLstd450Refract: {
            const Value cosine = dot(b, a), square = 1.0f - c[0] * c[0] * (1.0f - cosine * cosine);
            return each(
                [&](Scalars x) { return (x[2] * x[0] - (x[2] * cosine + root(square)) * x[1]) & (0.0f <= square); });
        }
        case GLSLstd450Determinant:
            return Values{determinant(a)};
        case GLSLstd450MatrixInverse:
            return inverse(a);
        case GLSLstd450Modf:
        case GLSLstd450ModfStruct:
            return split(a, false);
        case GLSLstd450Frexp:
        case GLSLstd450FrexpStruct:
            return split(a, true);
        case GLSLstd450PackUnorm2x16:
        case GLSLstd450PackUnorm4x8:
            return Values{packed(a, to_unorm, false)};
        case GLSLstd450PackSnorm2x16:
        case GLSLstd450PackSnorm4x8:
            return Values{packed(a, to_snorm, true)};
        case GLSLstd450PackHalf2x16:
            return Values{packed(a, to_half, false)};
        default:
            if (number < GLSLstd450UnpackSnorm2x16 || number > GLSLstd450UnpackUnorm4x8) return {};
            return unpacked(a[0], size, number);
    }
}

}  // namespace

std::optional<Values> glsl_function(uint32_t number, const Arguments& arguments, uint32_t size) {
    const auto scalar = scalar_functions.find(number);
    return scalar != scalar_functions.end() ? each_component(arguments, size, scalar->second)
                                            : vector_function(number, arguments, size);
}

}  // namespace hoarfrost::gdshader
