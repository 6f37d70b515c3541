#pragma once

#include <variant>

#include "effects/shader/graph/sampling.h"
#include "effects/shader/spirv/module.h"
#include "scene/layer.h"

namespace hoarfrost::gdshader {

using Track =
    std::variant<Animated<bool>, Animated<float>, Animated<vec2>, Animated<vec3>, Animated<vec4>, Animated<Color>>;

// Padded to four numbers.
vec4 value_at(const Track& track, double frame);

// A uniform that is no sampler: fixed, keyed, or each part's model matrix.
struct UniformValue {
    std::string name;
    Type::Scalar scalar = Type::Scalar::real;
    std::vector<uint32_t> bits;
    std::optional<Track> track;
    bool is_model_matrix = false;
};

// What the kernel samples: an image file, or a map of the model's.
struct TextureSource {
    std::optional<TextureSpec> file;
    bool is_color = false;
    ModelMap map = ModelMap::none;
    bool is_nearest = false, repeats = true;
};

struct Uniforms {
    std::vector<UniformValue> values;
    std::map<std::string, std::vector<uint32_t>> sampler_numbers;
    std::vector<Sampler> samplers;
    std::vector<TextureSource> textures;
};

// Where a uniform's value comes from. Godot's are written its way, and are taken as leniently as it takes them.
struct GivenValue {
    const reading::Node* node = nullptr;
    bool is_from_godot = false;
};

// `value.bits` holds the shader's default, and as many numbers as the uniform has. Throws a Diagnostic.
void read_uniform(const Variable& uniform, const GivenValue& given, reading::Report& report, UniformValue& value);

// Adds `count` samplers. Throws a Diagnostic.
void read_samplers(const Variable& uniform, const GivenValue& given, uint32_t count, const Declarations& shader,
                   reading::Documents& documents, Uniforms& uniforms);

// A gradient, curve or noise texture, as a shader reads it. Throws a Diagnostic.
Image bake_texture(const reading::Node& resource, bool is_color);

}  // namespace hoarfrost::gdshader
