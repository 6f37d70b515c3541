#pragma once

#include "effects/shader/graph/schedule.h"
#include "effects/shader/uniforms/uniforms.h"

namespace hoarfrost::gdshader {

// The inputs of a graph that are alike at all points.
enum UniformInput : uint32_t {
    in_camera = first_uniform_input,  // its right, up, back and position
    in_half_size = in_camera + 12,
    in_shift = in_half_size + 2,
    in_viewport = in_shift + 2,
    in_orthographic = in_viewport + 2,
    in_time,
    in_first_uniform,  // then four for each of Uniforms::values, if it has a track
};

// What a shader does, with the values that it was given.
struct Compiled {
    Program vertex, opacity, glow, surface;
    Tables tables;

    bool is_lit = true, has_relief = false, has_finish = false;
    bool has_alpha = false;  // somewhere it is a hole, or lets through what is behind
    bool blends = false;     // and not only wholly
    bool glows = false, reads_tangents = false;
    bool reshapes = false;  // vertex() moves or turns the surface
    bool is_flush = true;   // but only by a hair, as against z-fighting
    bool shows_front = true, shows_back = false;

    // Of the inputs from `in_time` on, those that anything reads; those that frames cannot differ in and still share
    // their paths; and those that decide where the holes are.
    std::set<uint32_t> read, steering, cutting;
};

// Throws a Diagnostic.
Compiled compile(const Declarations& shader, const Module& module, const Uniforms& uniforms, bool is_layer);

}  // namespace hoarfrost::gdshader
