#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "core/color.h"
#include "core/error.h"
#include "post/view.h"
#include "render/stage.h"
#include "scene/load.h"

namespace hoarfrost::testing {
namespace {

TEST(View, NeutralKeepsBaseColoursAndCompressesHighlights) {
    EXPECT_LT(glm::distance(ViewTransform({View::neutral})(vec3(0.7f, 0.3f, 0.1f) + 0.04f), vec3(0.7f, 0.3f, 0.1f)),
              1e-6);
    EXPECT_NEAR(ViewTransform({View::neutral})(vec3(1.04f)).g, 0.88, 1e-6);
    EXPECT_EQ(ViewTransform({View::srgb})({2, 0.5f, -1}), vec3(1, 0.5f, 0));
}

TEST(View, MatchesGodotsToneMappersWithinHalfALevel) {
    std::ifstream table(HOARFROST_SOURCE_DIR "/tests/data/godot_views.csv");
    std::string line;
    std::getline(table, line);
    int rows = 0;
    for (; std::getline(table, line); ++rows) {
        std::ranges::replace(line, ',', ' ');
        std::string name;
        float white = 0;
        vec3 light, godot;
        std::istringstream(line) >> name >> white >> light.r >> light.g >> light.b >> godot.r >> godot.g >> godot.b;
        const ViewSpec spec{name == "agx"    ? View::agx
                            : name == "aces" ? View::aces
                                             : View::filmic,
                            white > 0 ? std::optional(white) : std::nullopt};
        const vec3 ours = ViewTransform(spec)(light);
        for (int channel = 0; channel < 3; ++channel) {
            EXPECT_NEAR(linear_to_srgb(ours[channel]), linear_to_srgb(std::clamp(godot[channel], 0.0f, 1.0f)),
                        0.5 / 255)
                << line;
        }
    }
    EXPECT_EQ(rows, 312);
}

TEST(View, FaintGlowKeepsItsColourUnderAToneMapper) {
    for (const View name : {View::agx, View::aces, View::filmic}) {
        const vec4 shown = to_display(vec4(0.004f, 0.02f, 0.05f, 0), ViewTransform({name}));
        EXPECT_GT(shown.b, 4 * shown.r);
    }
}

class Ocio : public Stage {
protected:
    Ocio() {
        folder.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: lin_rec709}
displays:
  Monitor:
    - !<View> {name: Root, colorspace: root}
    - !<View> {name: Half Light, colorspace: half}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace> {name: root, from_scene_reference: !<ExponentTransform> {value: [0.5, 0.5, 0.5, 1]}}
  - !<ColorSpace> {name: half, from_scene_reference: !<MatrixTransform> {matrix: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1]}}
)");
    }

    float shown(const std::string& view) const {
        const std::string scene =
            "environment: {color: {linear: [0.36, 0.36, 0.36]}}\nobjects: []\nrender: {view: " + view + "}";
        return linear_to_srgb(render(scene, {"render.size=4"}).display.at(1, 1).g);
    }
};

TEST_F(Ocio, ShowsTheChosenViewAndNamesAWrongOne) {
    EXPECT_NEAR(shown("{ocio: config.ocio}"), 0.6, 1e-3);
    EXPECT_NEAR(shown("{ocio: config.ocio, display: monitor, view: Half Light}"), 0.18, 1e-3);
    EXPECT_THAT([&] { shown("{ocio: config.ocio, view: Rot}"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("did you mean 'Root'?")));
    folder.write("config.ocio", "not: [a config");
    EXPECT_THAT([&] { shown("{ocio: config.ocio}"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("config.ocio")));
}

}  // namespace
}  // namespace hoarfrost::testing
