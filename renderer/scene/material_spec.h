#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "platform/files.h"
#include "scene/animated.h"

namespace hoarfrost::inline scene {

class Layer;

enum class Wrap { repeat, clamp, mirror };
enum class ColorChannel { red, green, blue, alpha };
enum class AlphaMode { opaque, mask, blend };
enum class NormalFormat { opengl, directx };
enum class Projection { uv, mesh, world };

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

using LayerSpec = std::shared_ptr<const Layer>;

// A layer that is the whole material, or null.
struct ShaderSpec : LayerSpec {};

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
    ShaderSpec shader;
    std::vector<LayerSpec> layers;

    // Asked of the whole track, so that a material is of one kind in every frame.
    bool may_be_clear() const {
        return opacity.ever([](float value) { return value < 1; });
    }
};

}  // namespace hoarfrost::inline scene
