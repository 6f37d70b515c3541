#pragma once

#include <cstddef>

namespace hoarfrost::inline scene {

inline constexpr int max_image_side = 16384;
inline constexpr int max_samples = 1 << 20;
inline constexpr int max_bounces = 64;
inline constexpr int max_layers = 4;                   // of each type on one surface
inline constexpr int max_layers_in_all = 8;            // on one surface
inline constexpr int max_particles = 500'000;          // of all the layers in a scene
inline constexpr size_t max_scene_bytes = 32'000'000;  // of each scene, preset or .tres file
inline constexpr size_t max_scene_values = 2'000'000;  // with aliases, includes and presets written out
inline constexpr size_t max_nesting = 128;             // lists and maps inside each other
inline constexpr size_t max_chain = 16;                // includes, or presets, that build on each other
inline constexpr size_t max_passes = 64;               // of a Godot material
inline constexpr double max_magnitude = 1e9;           // of any number
inline constexpr size_t max_text_bytes = 4000;         // of an overlay
inline constexpr size_t max_models = 2000;             // in a catalogue or a reel
inline constexpr size_t max_shader_tokens = 200'000;   // with macros, includes and calls written out
inline constexpr size_t max_shader_word = 1000;        // characters
inline constexpr size_t max_shader_numbers = 16'384;   // in one array or struct
inline constexpr size_t max_shader_samplers = 256;
inline constexpr size_t max_shader_operations = 200'000;          // on single numbers, with short loops unrolled
inline constexpr size_t max_shader_turns = 65'536;                // of all loops, at one point of a surface
inline constexpr size_t max_shader_work = 64 * max_shader_turns;  // operations in those turns
inline constexpr int max_noise_pixels = 2048 * 2048;  // of a texture that Godot is asked for while a scene is read
inline constexpr int max_imported_frames = 20'000;
inline constexpr size_t max_mistakes = 200;  // listed in one run

}  // namespace hoarfrost::inline scene
