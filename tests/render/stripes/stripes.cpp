#include "stripes.h"

#include "world/shading/effect.h"

namespace hoarfrost {
namespace {

struct Stripes : Effect {
    Animated<Color> color{{vec3(1, 0, 0)}};
    Animated<float> width{0.25f};

    std::vector<Setting> settings() override {
        return {{&color, Parameter("color", "Of the paint.")},
                {&width, Parameter("width", "The share of each metre along X that is painted.").unit().shareable()}};
    }

    void stack(StackBuilder& below) const override {
        below.cover();
        below.cut({Cut::Region()});
    }

    void prepare(const LayerContext& context, LayerData& data) const override {
        const std::span<const double> frames = context.block.frames;
        StripesData values{color.at(frames[0]).rgb};
        for (size_t i = 0; i < frames.size(); ++i) values.widths[i] = width.at(frames[i]);
        data.values = std::make_shared<StripesData>(values);
    }
};

}  // namespace

LayerType stripes_type() {
    return {{"stripes", "a stripes layer", "Paints stripes, and cuts as wide a slot before each."},
            std::make_unique<Stripes>,
            "paint",
            true};
}

}  // namespace hoarfrost
