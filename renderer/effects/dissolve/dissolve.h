#pragma once

#include "world/shading/effect.h"

namespace hoarfrost {

struct Dissolve : Effect {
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
    Blend blend_texture;  // null is a hole
    std::optional<TextureSpec> noise_texture;
    Anything global_transform;

    std::vector<Setting> settings() override;
    void check(const reading::Check& check) const override;
    std::vector<const void*> telling_values() const override;

    void stack(StackBuilder& below) const override;
    void prepare(const LayerContext& context, LayerData& data) const override;
    bool is_fitted() const override { return progress.given; }
    bool shows_underside() const override { return !up; }
    bool makes_holes() const override { return !blend_texture; }
    std::optional<uint64_t> state_at(double frame, float fps) const override;

private:
    vec2 noise_scroll(double frame, float fps) const;
};

}  // namespace hoarfrost
