// Light in and through glass, against Beer's law and against the same scene without it.

#include <fmt/format.h>

#include "post/denoiser.h"
#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

using Glass = Stage;

const std::string clear = "color: [1, 1, 1], transmission: 1, roughness: 0";

// Reflects nothing, and leaves `tint` of the light after a metre.
std::string block(float size, const char* tint) {
    return fmt::format(
        "{{shape: box, size: {}, material: {{{}, specular: 0, ior: 1, thickness: 1, attenuation_color: {{linear: "
        "{}}}}}}}",
        size, clear, tint);
}

TEST_F(Glass, NestedMediaEachAbsorbOverTheirOwnLength) {
    const std::string glow = "{shape: box, size: 2, material: {color: '#000', specular: 0, emission: '#fff'}}";
    const vec4 seen = mean(render(fmt::format("{}environment: '#000'\nobjects: [{}, {}, {}]", front_view,
                                              block(8, "[0.5, 1, 1]"), block(4, "[1, 0.25, 1]"), glow))
                               .scene);
    EXPECT_LT(glm::distance(vec3(seen), vec3(0.25f, 0.25f, 1)), 0.01);
}

TEST_F(Glass, LightIsAbsorbedOnItsWayInToo) {
    const std::string card = "{shape: plane, size: 1.5, rotation: [90, 0, 0], material: " + matte_white + "}";
    const vec4 seen = mean(
        render(fmt::format("{}lights: [{{type: sun, direction: [0, 0, -1], intensity: 3.14159}}]\nobjects: [{}, {}]",
                           front_view, block(2, "[0.5, 1, 0.8]"), card))
            .scene);
    EXPECT_LT(glm::distance(vec3(seen), vec3(0.25f, 1, 0.64f)), 0.02);
}

TEST_F(Glass, WhatHasDissolvedTintsNoShadow) {
    const std::string scene =
        top_view +
        "frames: 1-2\nlights: [{type: sun, intensity: 3.14159}]\nobjects:\n- {shape: plane, material: " + matte_white +
        "}\n- {position: [0, 1, 0], layers: [dissolve: {progress: {keys: {1: 0, 2: 1}}}], children: [" +
        block(1, "[1, 0.25, 1]") + "]}";
    const std::vector<Picture> frames = render_frames(scene, {1, 2});
    EXPECT_NEAR(mean(frames[0].scene).g, 0.25, 0.01);
    EXPECT_NEAR(mean(frames[1].scene).g, 1, 0.01);
}

TEST_F(Glass, AGlowShinesThroughItUnderTheDefaultClamp) {
    const std::string scene = top_view +
                              "environment: '#000'\nobjects:\n- {shape: plane, size: 9, material: " + matte_white +
                              "}\n- {shape: sphere, size: 0.2, position: [0, 1, 0], material: {emission: '#fff', "
                              "emission_strength: 125, color: '#000', specular: 0}}\n";
    const std::string lantern = "- {shape: sphere, size: 0.5, position: [0, 1, 0], material: {" + clear + "}}";
    // A sphere of radiance L lights what is below it by L (r / d)^2, and a pane passes 96%.
    for (const char* clamp : {"render.clamp=10", "render.clamp=0"}) {
        EXPECT_NEAR(mean(render(scene + lantern, {clamp, "render.samples=256"}).scene).g, 1.25 * 0.96, 0.08) << clamp;
    }
}

TEST_F(Glass, FrostedGlassShowsThePageWithoutGrain) {
    if (!denoiser_name()) GTEST_SKIP() << "this build has no denoiser";
    plain = false;
    const Image alpha = render(front_view +
                               "render: {size: 64}\nbackground: transparent\nobjects: [{shape: box, size: [3, 3, 0.5], "
                               "material: {color: '#fff', transmission: 1, thickness: 1, roughness: 0.5}}]")
                            .scene;
    const float level = mean(alpha).a;
    for (int x = 8; x < 56; ++x) ASSERT_NEAR(alpha.at(x, 32).a, level, 0.015);
}

TEST_F(Glass, ItsAlphaHasNoNoiseAndItsAlbedoIsWhatLiesBehind) {
    passes = {Pass::albedo};
    const std::string pane =
        front_view + "background: transparent\nobjects:\n- {shape: plane, size: 2, rotation: [90, 0, 0], material: {" +
        clear + "}}\n";
    const Image alone = render(pane, {"render.samples=4"}).scene;
    for (const vec4& pixel : alone.pixels) ASSERT_NEAR(pixel.a, 0.04, 2e-3);
    const Picture card =
        render(pane + "- {shape: box, size: 2, position: [0, 0, -2], material: {color: {linear: [0.5, 0, 1]}}}");
    EXPECT_LT(glm::distance(vec3(mean(pass_of(card, Pass::albedo))), vec3(0.5f, 0, 1) * 0.96f), 0.01);
}

}  // namespace
}  // namespace hoarfrost::testing
