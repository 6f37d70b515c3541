#pragma once

// All that the integrator knows of effects. An overlay is a lobe over the surface; a cut says which surface is there.

#include "kernel/surface_interaction.h"

namespace hoarfrost::HOARFROST_ISA {

struct ShadingPoint {
    const Surface& surface;
    const SurfaceInteraction& point;
    Vec3 normal;         // smooth, and outwards whichever side the ray is on
    Vec3 mapped_normal;  // with the material's normal map, and outwards too
    Vec3 color;          // the material's
    Vec3 wo;
    Mask active;
    int frames;
};

// A block's frames share the gloss, so that they can share their paths.
struct Overlay {
    Vec3 normal;              // outwards; starts as the smooth one
    bool has_relief = false;  // so that normal goes into the pass, and guides the denoiser
    Float roughness = 0.5f, f0 = 0.04f;
    Float coverage[max_block];
    Vec3 albedo[max_block];
    Vec3 emission[max_block];  // where it covers

    explicit Overlay(const ShadingPoint& at) : normal(at.normal) {}
};

// A packet of FieldPoints.
struct FieldPacket {
    Vec3 world, pattern;
    Vec2 uv;
};

// Functions that an effect lacks are null.
struct EffectKernel : LayerKernel {
    // Returns false, and need set nothing, if it covers none of the points.
    bool (*overlay)(const void* values, const ShadingPoint& at, Overlay& overlay);
    // Sets each frame's region, in the lanes that the frame wants.
    void (*cut)(const void* values, const SurfaceInteraction& point, int frames, const Mask* wanted, UInt* regions);
};

inline const EffectKernel& kernel_of(const LayerData& layer) { return *static_cast<const EffectKernel*>(layer.kernel); }

template <class Shader>
void evaluate_field(const void* values, int frame, const FieldPoint* points, size_t count, vec2* results) {
    for (size_t first = 0; first < count; first += lanes) {
        const auto load = [&](vec4 FieldPoint::*member) {
            return load_quads([&](int lane) { return &(points[first + lane < count ? first + lane : first].*member); });
        };
        const Quad uv = load(&FieldPoint::uv);
        const Vec2 field =
            Shader::field(*static_cast<const typename Shader::Values*>(values), frame,
                          {Vec3(load(&FieldPoint::world)), Vec3(load(&FieldPoint::pattern)), {uv.x, uv.y}});
        const Floats x(field.x), y(field.y);
        for (int lane = 0; lane < lanes && first + lane < count; ++lane) {
            results[first + lane].x = x[lane];
            results[first + lane].y = y[lane];
        }
    }
}

// From a class with a type `Values` and any of the static functions `overlay`, `cut` and `field`, which take those
// values first. `field` takes a frame and a FieldPacket, and returns a Vec2.
template <class Shader>
const LayerKernel& effect_kernel() {
    using Values = const typename Shader::Values;
    static constexpr EffectKernel kernel = [] {
        EffectKernel made{};
        if constexpr (requires { Shader::field; }) made.field = evaluate_field<Shader>;
        if constexpr (requires { Shader::overlay; }) {
            made.overlay = [](const void* values, const ShadingPoint& at, Overlay& overlay) {
                return Shader::overlay(*static_cast<Values*>(values), at, overlay);
            };
        }
        if constexpr (requires { Shader::cut; }) {
            made.cut = [](const void* values, const SurfaceInteraction& point, int frames, const Mask* wanted,
                          UInt* regions) {
                Shader::cut(*static_cast<Values*>(values), point, frames, wanted, regions);
            };
        }
        return made;
    }();
    return kernel;
}

}  // namespace hoarfrost::HOARFROST_ISA
