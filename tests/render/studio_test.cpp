// Framing, backdrops, bloom, denoising and the turntable.

#include <fmt/format.h>

#include "core/color.h"
#include "post/view.h"
#include "render/stage.h"
#include "studio/turntable.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

class Studios : public Stage {
protected:
    // A lopsided tetrahedron, far from the origin.
    std::string turntable(TurntableRequest request, float size = 1) {
        std::vector<float> corners{7, 3, 0, 9, 3, 0, 8, 3, 1, 7, 4.5f, 0.3f};
        for (float& coordinate : corners) coordinate *= size;
        GltfBuilder gltf;
        gltf.add_mesh(corners, {0, 1, 2, 0, 2, 3, 2, 1, 3, 1, 0, 3});
        request.model = folder.write("it's a model.glb", gltf.glb());
        request.size = {64, 48};
        request.frames = 12;
        plain = false;
        AssetLibrary assets;
        return to_yaml(turntable_scene(request, assets, "model"));
    }

    const FrameList loop{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
};

TEST_F(Studios, AModelOfAnySizeFillsThePictureAndNeverLeavesIt) {
    for (const float size : {0.001f, 1.0f, 500.0f}) {
        ivec2 low(64), high(0);
        for (const Picture& picture :
             render_frames(turntable({.background = "transparent", .quality = "draft", .shadow = false}, size), loop)) {
            for (int i = 0; i < 64 * 48; ++i) {
                if (picture.scene.pixels[i].a > 0)
                    low = glm::min(low, {i % 64, i / 64}), high = glm::max(high, {i % 64, i / 64});
            }
        }
        EXPECT_TRUE(low.x > 0 && low.y > 0 && high.x < 63 && high.y < 47);
        EXPECT_GT(std::max((high.x - low.x + 1) / 64.0, (high.y - low.y + 1) / 48.0), 0.8);
    }
}

TEST_F(Studios, TheLoopClosesThePosterShowsBothEffectsAndThePageColourIsExact) {
    passes = {pass_named("frost"), pass_named("border")};
    const auto ends = render_frames(turntable({.frost = "", .dissolve = "", .background = "#336699"}), {1, 13},
                                    {"render.denoise=false"});
    EXPECT_LT(mean_difference(ends[0].display, ends[1].display), 2e-4);
    EXPECT_GT(mean(pass_of(ends[0], pass_named("frost"))).x, 0.005);
    EXPECT_GT(mean(pass_of(ends[0], pass_named("border"))).x, 0.001);
    const vec4 page(Color::srgb(0.2f, 0.4f, 0.6f).rgb, 1);
    for (int x = 0; x < 64; ++x)
        EXPECT_LT(glm::distance(ends[0].display.at(x, 47), page) + glm::distance(ends[0].display.at(x, 0), page), 1e-6);
}

// Flicker is the part of the change between frames that converged frames do not have. On average neither it nor the
// error may reach one level of an 8-bit picture.
TEST_F(Studios, DefaultFramesAreCloseToConvergedOnesAndDoNotFlicker) {
    const std::string scene =
        turntable({.frost = "hoar", .light = "soft", .background = "#808080", .motion = Motion::turn});
    const FrameList frames{1, 2, 3};
    const std::string size = "render.size=[192, 144]";
    const auto quick = render_frames(scene, frames, {size});
    const auto converged = render_frames(
        scene, frames,
        {size, "render.denoise=false", "render.samples=512", "render.noise_threshold=0", "render.seed=5"});
    std::vector<Image> errors;
    for (size_t i = 0; i < frames.size(); ++i) {
        Image& error = errors.emplace_back(192, 144);
        for (size_t pixel = 0; pixel < error.pixels.size(); ++pixel) {
            error.pixels[pixel] = vec4(255 * (linear_to_srgb(quick[i].display.pixels[pixel].g) -
                                              linear_to_srgb(converged[i].display.pixels[pixel].g)));
        }
        EXPECT_LT(mean_difference(error, Image(192, 144)), 1);
    }
    EXPECT_LT(std::max(mean_difference(errors[0], errors[1]), mean_difference(errors[1], errors[2])), 1);

    // The page is exact and fills most of the picture, so it would hide errors on the object and its shadow.
    std::vector<float> on_object;
    const Image& truth = converged[0].display;
    for (size_t pixel = 0; pixel < truth.pixels.size(); ++pixel) {
        if (glm::distance(truth.pixels[pixel], truth.pixels[0]) > 0.02f)
            on_object.push_back(std::abs(errors[0].pixels[pixel].g));
    }
    ASSERT_GT(on_object.size(), truth.pixels.size() / 10);
    std::ranges::sort(on_object);
    EXPECT_LT(on_object[on_object.size() / 2], 1);
    EXPECT_LT(on_object[on_object.size() * 99 / 100], 12);  // a guard against getting worse: it is 9
}

TEST_F(Studios, ABackdropStaysStillAndAStillSceneRepeatsExactly) {
    const auto turning = render_frames(turntable({.background = "#102030:#8090a0", .shadow = false}), {1, 4});
    EXPECT_EQ(mean(turning[0].display, {0, 0}, {2, 48}), mean(turning[1].display, {0, 0}, {2, 48}));
    const std::string still = "render: {size: 32}\nobjects: [{shape: torus, layers: [frost]}]";
    EXPECT_TRUE(render_frames(still, {1})[0].scene.pixels == render_frames(still, {9})[0].scene.pixels);
}

TEST_F(Studios, ACatcherHoldsTheShadowAndNothingElse) {
    const Image image =
        render(
            "camera: {position: [0, 0.5, 0], look_at: [0, 0, 0], ortho_height: 2}\nbackground: transparent\n"
            "lights: [{type: sun, angle: 0, intensity: 3}, {type: sun, angle: 0, direction: [0.8, -0.6, 0], intensity: "
            "5}]\n"
            "objects: [{shape: plane, size: 20, shadow_catcher: true}, {shape: plane, position: [0, 3, 0]}]",
            {"render.bounces=1"})
            .scene;
    EXPECT_LT(glm::distance(image.at(16, 16), vec4(0, 0, 0, 0.5f)), 1e-4);
    EXPECT_LT(glm::length(image.at(2, 2)), 1e-6);
}

TEST_F(Studios, BloomSurvivesTransparencyAndNeverDarkensAWhitePage) {
    const std::string glowing =
        front_view +
        "objects: [{shape: sphere, size: 0.2, material: {emission: [1, 0.5, 0.1], emission_strength: 9}}]\n";
    const auto on = [&](const std::string& background) {
        return render(glowing + "background: " + background, {"render.bloom=true", "render.bloom_radius=0.2"});
    };
    const Picture clear = on("transparent"), black = on("[0, 0, 0]");
    EXPECT_GT(clear.display.at(16, 8).a, 0.005);
    for (size_t i = 0; i < clear.scene.pixels.size(); ++i) {
        const vec4 shown = clear.display.pixels[i];
        ASSERT_EQ(vec3(clear.scene.pixels[i]), vec3(black.scene.pixels[i]));
        if (clear.scene.pixels[i].a > 0) continue;
        ASSERT_NEAR(shown.r + 1 - shown.a, 1, 1e-6);
    }
}

}  // namespace
}  // namespace hoarfrost::testing
