// stripes/ is an effect that the program does not have. Linking it is all that it takes to add it.

#include <gmock/gmock.h>

#include "core/error.h"
#include "render/frame_renderer.h"
#include "render/stage.h"
#include "scene/load.h"
#include "scene/schema.h"

namespace hoarfrost::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class AddedEffect : public Stage {
protected:
    const std::string wall =
        front_view +
        "frames: 1-3\nbackground: transparent\nobjects: [{shape: plane, size: 4, rotation: [90, 0, 0], "
        "material: '#00f', layers: [stripes: {width: {keys: {1: 0.125, 3: 0.375}}}]}]";
};

TEST_F(AddedEffect, CoversAndCutsInEachFrameAndHasAPass) {
    passes = {pass_named("paint"), pass_named("frost"), Pass::albedo};
    const std::vector<Picture> pictures = render_frames(wall, {1, 2, 3}, {"objects.0.layers.0.stripes.color=#0f0"});
    for (int i = 0; i < 3; ++i) {
        const float width = 0.125f * static_cast<float>(i + 1);
        EXPECT_NEAR(mean(pictures[i].scene).a, 1 - width, 1e-4);
        EXPECT_NEAR(mean(pass_of(pictures[i], pass_named("paint"))).x, width, 1e-4);
        EXPECT_EQ(mean(pass_of(pictures[i], pass_named("frost"))).x, 0);
        EXPECT_LT(glm::distance(vec3(mean(pass_of(pictures[i], Pass::albedo))), vec3(0, width, 1 - 2 * width)), 1e-4);
    }
}

TEST_F(AddedEffect, SharesFramesAndIsInTheFingerprint) {
    const auto inspect = [&](const std::string& setting) {
        const Scene scene = parse_scene(wall, folder / "scene.yaml", {{"objects.0.layers.0.stripes." + setting}});
        AssetLibrary assets;
        const FrameRenderer renderer(scene, assets, {});
        return std::pair(renderer.blocks(scene.frames).size(), renderer.picture_hash(1, {}));
    };
    EXPECT_EQ(inspect("color=#f00").first, 1U);
    EXPECT_EQ(inspect("color={keys: {1: '#f00', 3: '#0f0'}}").first, 3U);
    EXPECT_EQ(inspect("color=#f00"), inspect("color=null"));
    EXPECT_NE(inspect("color=#f00"), inspect("color=#f01"));
}

TEST_F(AddedEffect, IsCheckedAndDocumented) {
    EXPECT_THAT([&] { render(wall, {"objects.0.layers.0.stripes.widht=1"}); },
                ThrowsMessage<InputError>(HasSubstr("did you mean 'width'?")));
    EXPECT_THAT([&] { render(wall, {"objects.0.layers.0.stripes.width=2"}); },
                ThrowsMessage<InputError>(HasSubstr("between 0 and 1")));
    EXPECT_THAT(reference_page(), HasSubstr("| `width` | number, between 0 and 1 ◆ | `0.25` |"));
    EXPECT_THAT(json_schema(), HasSubstr("Of the paint."));
}

}  // namespace
}  // namespace hoarfrost::testing
