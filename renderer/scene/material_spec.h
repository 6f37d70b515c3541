#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "platform/files.h"
#include "scene/animated.h"

namespace hoarfrost {

struct MaterialSpec;

enum class Wrap { repeat, clamp, mirror };
enum class ColorChannel { red, green, blue, alpha };
enum class AlphaMode { opaque, mask, blend };
enum class NormalFormat { opengl, directx };
enum class Projection { uv, mesh, world };
enum class FrostSpace { model, mesh };

struct TextureSpec {
    std::optional<Path> image;  // absent where an override only sets the filter
    Animated<vec2> scale{vec2(1)};
    Animated<vec2> offset{vec2(0)};
    Animated<float> rotation{0};
    int uv_set = 0;
    Wrap wrap = Wrap::repeat;
    std::optional<bool> nearest;
    std::optional<ColorChannel> channel;
    Projection projection = Projection::uv;
    Animated<float> scale_z{1};
    Animated<float> offset_z{0};
    float sharpness = 1;
};

struct FrostSpec {
    Animated<float> frost_amount{0.75f};
    Animated<float> progress{0};  // when given, replaces frost_amount
    Animated<vec3> origin{};      // when given, the point in the pattern's space that frost spreads from
    Animated<float> opacity{1};
    Animated<float> frost_scale{12};
    Animated<float> seed{1};  // whole numbers
    Animated<float> rim_only{0};
    Animated<float> ground_bias{0};
    Animated<float> ground_height{2};
    Animated<float> surface_offset{0.002f};
    Animated<Color> film_color{Color::srgb(0.6f, 0.78f, 0.95f)};
    Animated<float> film_opacity{0.12f};
    Animated<Color> frost_color{Color::srgb(0.85f, 0.94f, 1)};
    Animated<Color> edge_glow_color{Color::srgb(0.55f, 0.85f, 1)};
    Animated<float> emission{0.6f};
    FrostSpace space = FrostSpace::model;
};

struct DissolveSpec {
    Animated<float> offset{0};
    Animated<float> progress{0};  // when given, replaces offset
    bool up = true;
    Animated<Color> border_color{Color::srgb(1, 1, 0)};
    Animated<float> border_height{0.1f};
    Animated<float> wave_amplitude{1};
    Animated<float> wave_frequency{1};
    Animated<float> wave_phase{0.1f};
    Animated<float> emission_intensity{1};
    Animated<float> noise_speed{0.01f};
    Animated<float> noise_influence{1};
    int noise_loop = 0;  // frames after which the scrolling noise is back where it began; 0 never
    Animated<vec2> blend_uv_scale{vec2(1)};
    Animated<vec2> noise_uv_scale{vec2(1)};
    Animated<vec2> texture_uv_scale{vec2(1)};
    // An image or a colour is read as a matte material with that colour. Null is a hole.
    std::shared_ptr<const MaterialSpec> blend_texture;
    std::optional<TextureSpec> noise_texture;

    bool border_may_be_clear() const {
        return border_color.ever([](const Color& color) { return color.alpha < 1; });
    }
};

using LayerSpec = std::variant<FrostSpec, DissolveSpec>;

// Only what is given applies, so that one type serves both a whole material and an override of a model's own.
struct MaterialSpec {
    std::string name;  // of the named material or preset that it came from, if any
    Animated<Color> color{{vec3(0.8f)}};
    Animated<float> opacity{1};
    Animated<float> alpha_cutoff{0.5f};
    Animated<float> metallic{0};
    Animated<float> roughness{0.5f};
    Animated<float> specular{1};
    Animated<Color> specular_color{{vec3(1)}};
    Animated<float> ior{1.5f};
    Animated<Color> emission{};
    Animated<float> emission_strength{1};
    Animated<float> normal_scale{1};
    Animated<float> transmission{0};
    Animated<float> thickness{0};
    Animated<Color> attenuation_color{{vec3(1)}};
    Animated<float> attenuation_distance{1};
    Animated<float> dispersion{0};
    Animated<float> diffuse_transmission{0};
    Animated<Color> diffuse_transmission_color{{vec3(1)}};
    Animated<float> anisotropy{0};
    Animated<float> anisotropy_rotation{0};
    Animated<float> iridescence{0};
    Animated<float> iridescence_ior{1.3f};
    Animated<float> iridescence_thickness{400};
    Animated<float> clearcoat{0};
    Animated<float> clearcoat_roughness{0};
    Animated<Color> sheen_color{};
    Animated<float> sheen_roughness{0};
    std::optional<AlphaMode> alpha_mode;
    std::optional<NormalFormat> normal_format;
    std::optional<bool> unlit;
    std::optional<bool> double_sided;
    std::optional<TextureSpec> color_texture;
    std::optional<TextureSpec> metallic_roughness_texture;
    std::optional<TextureSpec> metallic_texture;
    std::optional<TextureSpec> roughness_texture;
    std::optional<TextureSpec> normal_texture;
    std::optional<TextureSpec> emission_texture;
    std::vector<LayerSpec> layers;

    // Asked of the whole track, so that a material is of one kind in every frame.
    bool may_be_clear() const {
        return opacity.ever([](float value) { return value < 1; });
    }
};

}  // namespace hoarfrost
