#pragma once

#include "world/shading/effect.h"

namespace hoarfrost {

struct Frost : Effect {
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
    Choice space{{"model", "mesh"}};

    std::vector<Setting> settings() override;
    std::vector<const void*> telling_values() const override;
    bool is_fitted() const override { return progress.given || origin.given; }
    void prepare(const LayerContext& context, LayerData& data) const override;
};

}  // namespace hoarfrost
