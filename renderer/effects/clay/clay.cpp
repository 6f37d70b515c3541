#include "effects/clay/values.h"
#include "world/shading/effect.h"

namespace hoarfrost {

namespace {

struct Clay : Effect {
    Animated<Color> color{Color::srgb(0.72f, 0.7f, 0.67f)};
    Animated<float> opacity{1};
    Animated<float> roughness{0.6f};
    Animated<float> line_width{0};
    Animated<Color> line_color{Color::srgb(0.07f, 0.08f, 0.1f)};

    std::vector<Setting> settings() override {
        using P = Parameter;
        // clang-format off
        return {
            {&color, P("color", "Of the clay.")},
            {&opacity, P("opacity", "At 0, only the lines lie over the material.").unit()},
            {&roughness, P("roughness", "Of the clay and the lines.").unit()},
            {&line_width, P("line_width", "Draws the edges of the file's polygons, this many pixels wide.").within(0, 100)},
            {&line_color, P("line_color", "Of those lines.")},
        };
        // clang-format on
    }

    void prepare(const LayerContext& context, LayerData& data) const override {
        const double frame = context.block.frames[0];
        data.values = std::make_shared<ClayData>(ClayData{color.at(frame).rgb, line_color.at(frame).rgb,
                                                          opacity.at(frame), line_color.at(frame).alpha,
                                                          roughness.at(frame), line_width.at(frame) / 2});
    }
};

}  // namespace

LayerType clay_type() {
    return {
        .section = {"clay", "a clay layer",
                    "A plain coat, with a wireframe if asked. It keeps the cut-outs of the material below.", "preset"},
        .make = std::make_unique<Clay>};
}

}  // namespace hoarfrost
