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
    bool glow_only = false;  // the overlay need give only its opacity and emission
};

// How much of its own a surface shows, and how much it hides of what is behind. They differ where it adds light.
struct Opacity {
    Float coverage[max_block], hides[max_block];
};

// The rarer lobes, which only a whole material has.
struct Finish {
    Float clearcoat, clearcoat_roughness, anisotropy;
    Vec3 grain, sheen, backlight;
};

// A block's frames share the gloss, so that they can share their paths.
struct Overlay : Opacity {
    Vec3 normal;                 // outwards; starts as the smooth one
    bool has_relief = false;     // so that normal goes into the pass, and guides the denoiser
    bool has_own_hides = false;  // or else it hides what it covers
    bool is_lit = true, has_finish = false;
    Float roughness = 0.5f, metallic = 0.0f, f0 = 0.04f, f90 = 1.0f;
    Vec3 albedo[max_block];
    Vec3 emission[max_block];  // where it covers

    Finish finish;

    explicit Overlay(const ShadingPoint& at) : normal(at.normal) {}
    const Float* hidden() const { return has_own_hides ? hides : coverage; }
};

// The part of an emission that lights other surfaces.
HOARFROST_INLINE Vec3 cast_light(const LayerData& layer, const Vec3& emission) {
    if (layer.glow_floor == 0) return emission;
    return {max(emission.x - layer.glow_floor, 0.0f), max(emission.y - layer.glow_floor, 0.0f),
            max(emission.z - layer.glow_floor, 0.0f)};
}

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
    // For an effect that can be a whole material, whose `overlay` then gives the rest.
    void (*opacity)(const void* values, const ShadingPoint& at, Opacity& opacity);
};

inline const EffectKernel& kernel_of(const LayerData& layer) { return *static_cast<const EffectKernel*>(layer.kernel); }

template <class Shader>
void evaluate_field(const void* values, int frame, const FieldPoint* points, size_t count, vec2* results) {
    for (size_t first = 0; first < count; first += lanes) {
        const auto load = [&](vec4 FieldPoint::* member) {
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

template <class Shader>
void evaluate_glow(const LayerData& layer, const FrameData& data, const Surface& surface, const GlowProbe* probes,
                   size_t count, float* results) {
    for (size_t first = 0; first < count; first += lanes) {
        const auto probe = [&](int lane) { return &probes[first + lane < count ? first + lane : first]; };
        const Vec3 direction(load_quads([&](int lane) { return &probe(lane)->direction; }));
        const Quad place = load_quads([&](int lane) { return &probe(lane)->barycentric; });
        const SurfaceInteraction point(data, surface.attributes,
                                       {0.0f, place.x, place.y, bits_of(place.z), bits_of(place.w)}, direction, 0.0f);
        const ShadingPoint at{surface,    point,          point.facing, point.facing, Vec3(0.0f),
                              -direction, Mask::of(true), data.frames,  true};
        Overlay overlay(at);
        Shader::overlay(*static_cast<const typename Shader::Values*>(layer.values.get()), at, overlay);
        Float most = 0.0f;
        for (int frame = 0; frame < data.frames; ++frame)
            most = max(most, luminance(cast_light(layer, overlay.emission[frame])) * overlay.coverage[frame]);
        const Floats found(most);
        for (int lane = 0; lane < lanes && first + lane < count; ++lane) results[first + lane] = found[lane];
    }
}

template <class Shader>
void evaluate_vertices(const void* values, const FrameData& data, const Surface& surface, uint32_t first, uint32_t end,
                       vec3* positions, vec3* normals) {
    for (; first < end; first += lanes) {
        const Triangles vertices(data, {0.0f, 0.0f, 0.0f, 0U, min(UInt::lane_numbers() + first, UInt(end - 1))});
        Vec3 position, normal;
        Shader::displace(*static_cast<const typename Shader::Values*>(values), surface, vertices, position, normal);
        const auto store = [&](const Vec3& found, vec3* results) {
            const Floats x(found.x), y(found.y), z(found.z);
            for (int lane = 0; lane < lanes && first + lane < end; ++lane) {
                vec3& result = results[first + lane];
                result.x = x[lane], result.y = y[lane], result.z = z[lane];
            }
        };
        store(position, positions);
        store(normal, normals);
    }
}

// From a class with a type `Values` and any of the static functions `overlay`, `cut`, `field`, `opacity` and
// `displace`, which take those values first. `field` takes a frame and a FieldPacket, and returns a Vec2.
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
        if constexpr (requires { Shader::displace; }) made.displace = evaluate_vertices<Shader>;
        if constexpr (requires { Shader::opacity; }) {
            made.glow = evaluate_glow<Shader>;
            made.opacity = [](const void* values, const ShadingPoint& at, Opacity& opacity) {
                Shader::opacity(*static_cast<Values*>(values), at, opacity);
            };
        }
        return made;
    }();
    return kernel;
}

}  // namespace hoarfrost::HOARFROST_ISA
