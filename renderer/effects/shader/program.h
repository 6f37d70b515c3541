#pragma once

// A shader as the kernel runs it: operations on registers, each of which holds one 32-bit number for every lane.

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "assets/texture.h"
#include "kernel/data/layer_data.h"

namespace hoarfrost::gdshader {

// A truth value has all its bits set, or none. No operation can trap.
enum class Op : uint8_t {
    // clang-format off
    copy, select, bit_and, bit_or, bit_xor, and_not,
    add, subtract, multiply, divide, min, max, clamp, mix, floor, fract, round, sqrt, sin, cos, atan2, exp2, log2,
    less, less_equal, equal,
    int_add, int_subtract, int_multiply, uint_divide, shift_left, shift_right, int_equal, uint_less,
    to_int, from_int,
    // Pairs that save a trip through memory. They round as the two would.
    multiply_add, add_multiply, add_add, multiply_fract, add_multiply_fract,
    look_up,       // entry `a` of the table `detail`
    sample,        // at (a, b) with the footprint c; `detail` is 4 * texture + channel
    texture_size,  // `detail` is 4 * texture + axis
    enter_loop, repeat_loop,
    // Only in a Graph.
    constant, input, carried, loop_result, refused,
    // clang-format on
};

struct Step {
    uint16_t to, a, b, c, detail;
};

// Steps of one operation, none of which reads what another writes. A loop's two ends have one step each: `a` is its
// lanes that go on, and `detail` its number.
struct Run {
    Op op;
    uint32_t count;
};

struct Loop {
    uint32_t runs, steps;  // between its two ends
    std::string where;
};

struct Code {
    std::vector<Run> runs;
    std::vector<Step> steps;
    std::vector<Loop> loops;
};

// What a point of a surface tells a shader. Each is three rows of four numbers; most have a row for each corner.
enum Attribute : uint32_t {
    mesh_position,
    mesh_normal,
    mesh_tangent,
    mesh_uv,
    mesh_uv2,
    mesh_color,
    mesh_vertex_id,
    world_position,
    world_normal,
    model_matrix,
    ray_hit,  // the view and the side that it meets; the barycentric coordinates and the beam's width in them
    attribute_count
};
inline constexpr uint32_t attribute_size = 12;

// In order, so that a program that is needed for less gives the first few. Each colour or direction takes three.
enum Output : uint32_t {
    out_coverage,
    out_hides,
    out_emission,
    out_albedo = out_emission + 3,
    // A block's frames share the rest.
    out_metallic = out_albedo + 3,
    out_roughness,
    out_reflectance,
    out_normal,
    out_clearcoat = out_normal + 3,
    out_clearcoat_roughness,
    out_anisotropy,
    out_grain,
    out_sheen = out_grain + 3,
    out_backlight = out_sheen + 3,
};

struct Load {
    uint16_t to;
    uint32_t source;
};

// Each part runs as seldom as what it reads allows.
struct Program {
    uint32_t registers = 1;  // the first takes what nothing reads
    std::vector<Load> constants, uniform_inputs;
    Code per_uniform;               // when a block is prepared, for each of its frames
    std::vector<uint16_t> scalars;  // what the parts below read of that
    uint32_t shared_scalars = 0;    // the first of those, which are alike in all frames
    uint32_t attributes = 0;        // a bit for each that is read
    std::array<uint16_t, attribute_count * attribute_size> attribute_registers{};
    Code per_point, per_point_and_frame;
    std::vector<uint16_t> outputs;
};

// One of a part's own maps, times its factor.
enum class ModelMap { none, color, emission, normal, roughness, metallic };

struct SampledTexture {
    TextureSlot slot;
    ModelMap map = ModelMap::none;
};

using Tables = std::vector<std::vector<uint32_t>>;

// A program with its scalars for a block, frame after frame.
struct BoundProgram {
    const Program* program = nullptr;
    std::vector<float> scalars;
};

struct ShaderData {
    BoundProgram vertex, opacity, glow, surface;
    const Tables* tables = nullptr;
    std::vector<SampledTexture> textures;
    bool is_lit = true, has_relief = false, has_finish = false;
};

// Throws InputError.
[[noreturn]] void refuse_endless(const Loop& loop);

}  // namespace hoarfrost::gdshader

// For work outside the kernel, on one number to a register. The baseline runs anywhere.
namespace hoarfrost::baseline {
void run_shader_code(const gdshader::Code& code, const gdshader::Tables& tables, float* registers, uint32_t count);
uint32_t run_shader_op(gdshader::Op op, uint32_t a, uint32_t b, uint32_t c);
}  // namespace hoarfrost::baseline
