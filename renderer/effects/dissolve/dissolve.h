#pragma once

#include "effects/loop_clock.h"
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

    Choice pattern{{"shader", "ragged"}};
    std::optional<vec3> direction;
    Place origin;
    int seed = 1;
    float raggedness = 0.35f, cell_size = 0, ramp_width = 0.035f, char_width = 0.1f, veins = 1, spill = 1;
    Animated<Color> core_color{Color::srgb(1, 0.9f, 0.65f)};
    Animated<Color> char_color{Color::srgb(0.1f, 0.085f, 0.08f)};

    int embers = 0, flakes = 0, smoke = 0, flames = 0;
    float ember_size = 0.002f, flake_size = 0.01f, flame_height = 0.14f;
    float lifetime = 1, turbulence = 0.06f;
    std::optional<vec3> drift;

    std::vector<Setting> settings() override;
    void check(const reading::Check& check) const override;
    std::vector<const void*> telling_values() const override;

    void stack(StackBuilder& below) const override;
    void prepare(const LayerContext& context, LayerData& data) const override;
    std::shared_ptr<const void> plan(const RestShape& shape) const override;
    void add_particles(const LayerContext& context, Particles& particles) const override;
    bool is_fitted() const override { return progress.given && !is_ragged(); }
    bool is_anchored() const override { return is_ragged(); }
    bool has_hot_edges() const override { return is_ragged(); }
    int particle_count() const override { return embers + flakes + smoke + flames; }
    int memory(float fps) const override { return embers + flakes + smoke > 0 ? clock(fps).lifetime() + 1 : 0; }
    bool shows_underside() const override { return !up; }
    bool makes_holes() const override { return !blend_texture; }
    std::optional<uint64_t> state_at(double frame, float fps) const override;

    bool is_ragged() const { return pattern == "ragged"; }
    LoopClock clock(float fps) const { return {std::min(lifetime * fps, 1000.0f), noise_loop}; }

private:
    vec2 noise_scroll(double frame, float fps) const;
    void prepare_ragged(const LayerContext& context, LayerData& data) const;
};

}  // namespace hoarfrost
