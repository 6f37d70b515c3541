// What `turntable` chooses for models that one fixed set-up would fail.

#include "core/color.h"
#include "render/stage.h"
#include "scene/layer.h"
#include "scene/load.h"
#include "studio/turntable.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

using Json = GltfBuilder::Json;

class Staged : public Stage {
protected:
    void add_box(vec3 low, vec3 high) {
        std::vector<float> corners;
        for (int i = 0; i < 8; ++i)
            corners.insert(corners.end(), {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z});
        gltf.add_mesh(corners, {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5})["material"] = 0;
    }

    SceneData scene(TurntableRequest request = {}, const Json& metal_rough = {{"metallicFactor", 0}}) {
        gltf.json["materials"] = {{{"pbrMetallicRoughness", metal_rough}}};
        request.model = folder.write("model.glb", gltf.glb());
        request.size = {40, 32};
        request.frames = 8;
        AssetLibrary assets;
        return turntable_scene(request, assets, "model");
    }

    std::vector<Picture> pictures(const SceneData& data, const FrameList& frames = {1}) const {
        return render_frames(to_yaml(data), frames, {"render.size=[40, 32]", "render.samples=16", "render.bloom=0"});
    }

    // The least share of the picture that the model covers in the loop.
    float least_cover(TurntableRequest request = {}) {
        request.background = "transparent";
        request.shadow = false;
        float least = 1;
        for (const Picture& picture : pictures(scene(request), {1, 2, 3, 4, 5, 6, 7, 8}))
            least = std::min(least, mean(picture.scene).a);
        return least;
    }

    GltfBuilder gltf;
};

TEST_F(Staged, AFloorTileIsSeenFromAbove) {
    add_box({0, 0, 0}, {1, 0.02f, 1});
    EXPECT_GT(least_cover(), 1.5 * least_cover({.elevation = 18}));
}

TEST_F(Staged, ASwordLiesAlongTheDiagonalAndALampPostStands) {
    add_box({-0.01f, 0, -0.04f}, {0.01f, 1, 0.04f});
    add_box({-0.015f, 0.2f, -0.12f}, {0.015f, 0.23f, 0.12f});
    const Image sword = pictures(scene({.background = "transparent"}))[0].scene;
    EXPECT_GT(mean(sword, {26, 0}, {40, 12}).a, 0.1);
    EXPECT_GT(mean(sword, {0, 20}, {14, 32}).a, 0.1);
    EXPECT_GT(least_cover(), 0.06);
    add_box({-0.1f, 0, -0.1f}, {0.1f, 0.01f, 0.1f});
    EXPECT_FALSE(scene()["objects"][0]["children"][0].contains("rotation"));
}

TEST_F(Staged, ABannerNeverShowsItsBack) {
    gltf.add_mesh({0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0}, {0, 1, 2, 2, 1, 3})["material"] = 0;
    EXPECT_GT(least_cover(), 0.3);
    EXPECT_EQ(least_cover({.motion = Motion::turn}), 0);
}

TEST_F(Staged, ACharacterTurnsOnTheSpot) {
    add_box({4.8f, 0, -0.15f}, {5.2f, 1, 0.15f});
    add_box({5.2f, 0.5f, -0.02f}, {6.2f, 0.54f, 0.02f});
    EXPECT_NEAR(scene()["objects"][0]["children"][0]["position"][0].get<float>(), -5, 0.02);
}

TEST_F(Staged, BlackStandsOutFromThePageAndWhiteKeepsItsShading) {
    add_box(vec3(0), vec3(1));
    const auto shown = [&](float albedo) {
        return pictures(scene({}, {{"metallicFactor", 0}, {"baseColorFactor", {albedo, albedo, albedo, 1}}}))[0]
            .display;
    };
    const Image black = shown(0.005f), white = shown(1);
    EXPECT_GT(linear_to_srgb(black.at(0, 0).g) - linear_to_srgb(black.at(17, 18).g), 0.15);
    EXPECT_LT(std::ranges::max(white.pixels, {}, [](vec4 pixel) { return pixel.g; }).g, 0.9);
}

TEST_F(Staged, AnEffectRunsItsCourseWhileTheFrontIsInView) {
    add_box(vec3(0), vec3(1));
    for (const Motion motion : {Motion::turn, Motion::sway, Motion::still}) {
        const Scene parsed =
            parse_scene(to_yaml(scene({.frost = "", .motion = motion, .angle = -20})), folder / "scene.yaml");
        const ObjectSpec& table = parsed.objects[0];
        EXPECT_EQ(table.rotation.at(1).y, -20);
        EXPECT_EQ(table.rotation.at(3).y == -20, motion == Motion::still);
        table.layers[0]->for_each_setting([&]<class T>(const Parameter& parameter, const T& progress) {
            if constexpr (std::is_same_v<T, Animated<float>>) {
                if (parameter.name != "progress") return;
                float grown = 0;
                for (int step = 100; step < 900; ++step) {
                    const double frame = step / 100.0;
                    const bool faces_us = std::cos(glm::radians(table.rotation.at(frame).y)) > -0.05f;
                    if (faces_us) grown += std::max(progress.at(frame + 0.01) - progress.at(frame), 0.0f);
                }
                EXPECT_NEAR(grown, 1, 0.01);
            }
        });
    }
}

}  // namespace
}  // namespace hoarfrost::testing
