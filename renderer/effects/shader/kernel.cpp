#include "effects/shader/invocation.h"
#include "kernel/effect.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

using namespace gdshader;

struct UserShader {
    using Values = ShaderData;

    static void opacity(const ShaderData& shader, const ShadingPoint& at, Opacity& opacity) {
        Invocation invocation(shader, shader.opacity, at.surface, at.point.triangles);
        invocation.set_hit(at.point, at.wo);
        for (int frame = 0; frame < at.frames; ++frame) {
            invocation.run(frame);
            opacity.coverage[frame] = invocation.number(out_coverage);
            opacity.hides[frame] = invocation.number(out_hides);
        }
    }

    static bool overlay(const ShaderData& shader, const ShadingPoint& at, Overlay& overlay) {
        Invocation invocation(shader, at.glow_only ? shader.glow : shader.surface, at.surface, at.point.triangles);
        invocation.set_hit(at.point, at.wo);
        for (int frame = 0; frame < at.frames; ++frame) {
            invocation.run(frame);
            overlay.coverage[frame] = invocation.number(out_coverage);
            overlay.hides[frame] = invocation.number(out_hides);
            overlay.emission[frame] = invocation.vector(out_emission);
            if (!at.glow_only) overlay.albedo[frame] = invocation.vector(out_albedo);
        }
        overlay.has_own_hides = true;
        if (!at.glow_only) read_gloss(shader, invocation, at, overlay);
        return true;
    }

    static void displace(const ShaderData& shader, const Surface& surface, const Triangles& vertices, Vec3& position,
                         Vec3& normal) {
        Invocation invocation(shader, shader.vertex, surface, vertices);
        invocation.run(0);
        position = invocation.vector(0);
        normal = invocation.vector(3);
    }

private:
    // `otherwise` where it has no length, or is no number.
    static Vec3 unit_or(const Vec3& direction, const Vec3& otherwise) {
        const Float square = dot(direction, direction);
        return select((square > 1e-30f) & (square < 1e30f), normalize(direction), otherwise);
    }

    static void read_gloss(const ShaderData& shader, const Invocation& invocation, const ShadingPoint& at,
                           Overlay& overlay) {
        overlay.is_lit = shader.is_lit;
        overlay.metallic = invocation.number(out_metallic);
        overlay.roughness = invocation.number(out_roughness);
        overlay.f0 = invocation.number(out_reflectance);
        overlay.f90 = min(50.0f * overlay.f0, 1.0f);
        overlay.has_relief = shader.has_relief;
        if (shader.has_relief) {
            // One that is made from derivatives faces the camera, even on the far side of the model.
            const Vec3 normal = unit_or(invocation.vector(out_normal), at.normal);
            overlay.normal = normal * copy_sign(1.0f, dot(normal, at.normal));
        }
        overlay.has_finish = shader.has_finish;
        if (!shader.has_finish) return;
        overlay.finish = {invocation.number(out_clearcoat),  invocation.number(out_clearcoat_roughness),
                          invocation.number(out_anisotropy), unit_or(invocation.vector(out_grain), Vec3(0.0f)),
                          invocation.vector(out_sheen),      invocation.vector(out_backlight)};
    }
};

}  // namespace

const LayerKernel& shader_kernel() { return effect_kernel<UserShader>(); }

void run_shader_code(const Code& code, const Tables& tables, float* registers, uint32_t count) {
    std::vector<Float> wide(registers, registers + count);
    interpret(code, tables, wide.data(), [](Op, const Step*, const Step*) {});
    for (uint32_t i = 0; i < count; ++i) registers[i] = Floats(wide[i])[0];
}

uint32_t run_shader_op(Op op, uint32_t a, uint32_t b, uint32_t c) {
    Float registers[] = {from_bits(a), from_bits(b), from_bits(c)};
    const Step step{0, 0, 1, 2};
    run_pure(op, &step, &step + 1, registers);
    return UInts(bits_of(registers[0]))[0];
}

}  // namespace hoarfrost::HOARFROST_ISA
