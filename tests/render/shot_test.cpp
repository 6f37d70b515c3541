// A frame owes nothing to how the shot began, or to the scene's unit of brightness.

#include <fmt/format.h>

#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

using Shots = Stage;

const std::string camera = "frames: 1-20\ncamera: {position: [0, 1, 3], look_at: [0, 0, 0]}\n";

TEST_F(Shots, WhatGrowsOrFliesInIsFittedAsItNowStands) {
    const auto frame_20 = [&](const std::string& keys) {
        return render_frames(
                   camera + "background: transparent\nobjects: [{layers: [dissolve: {progress: 0.3}], " + keys + "}]",
                   {20})[0]
            .scene;
    };
    const Image still = frame_20("shape: sphere, size: 1.5");
    EXPECT_LT(mean_difference(frame_20("shape: sphere, size: {keys: {1: 0, 10: 1.5}}"), still), 1e-3);
    const std::string pair = "children: [{shape: box, size: 0.5, position: [1, 0, 0]}, {shape: sphere, ";
    const Image arrived = frame_20(pair + "scale: 1.5}]");
    EXPECT_LT(mean_difference(frame_20(pair + "scale: {keys: {1: 0, 10: 1.5}}}]"), arrived), 1e-3);
    EXPECT_LT(
        mean_difference(frame_20(pair + "scale: 1.5, position: {keys: {1: [0, 40, 0], 10: [0, 0, 0]}}}]"), arrived),
        1e-3);
}

TEST_F(Shots, DefaultSettingsFollowTheExposure) {
    plain = false;
    const auto frame_20 = [&](float intensity, const char* exposure) {
        return render_frames(
                   fmt::format(
                       "{}environment: {{studio: soft, intensity: {}}}\nrender: {{size: 32, exposure: {}}}\n"
                       "objects: [{{shape: plane, size: 9, position: [0, -0.2, 0]}}, {{shape: torus, material: gold}}]",
                       camera, intensity, exposure),
                   {20})[0]
            .display;
    };
    const Image plainly = frame_20(1, "0");
    EXPECT_LT(mean_difference(frame_20(1, "{keys: {1: -16, 10: 0}}"), plainly), 2e-3);
    EXPECT_LT(mean_difference(frame_20(1024, "-10"), plainly), 1e-4);
}

TEST_F(Shots, FramingCatchesAQuickMoveInALongShot) {
    for (const int length : {1000, 100'000}) {
        const std::string scene =
            fmt::format("frames: 1-{}\nbackground: transparent\n", length) +
            "objects: [{shape: sphere, position: {keys: {501: [0, 0, 0], 502: [0, 2, 0], 503: [0, 0, 0]}}}]";
        const std::vector<Picture> frames = render_frames(scene, {1, 502});
        EXPECT_GT(mean(frames[1].scene).a, 0.9 * mean(frames[0].scene).a) << length;
    }
}

TEST_F(Shots, AnOpenShutterStopsAtACut) {
    const std::string scene =
        "frames: 1-4\nbackground: transparent\nobjects: [{shape: box, size: 2}]\ncamera: {shutter: 1, ortho_height: 1, "
        "position: [0, 0, 5], "
        "look_at: {keys: {1: {value: [0, 0, 0], ease: step}, 3: [0, 0, 9]}}}";
    const std::vector<Picture> frames = render_frames(scene, {2, 3});
    EXPECT_NEAR(mean(frames[0].scene).a, 1, 1e-5);
    EXPECT_EQ(mean(frames[1].scene).a, 0);
}

// At half the speed for twice the time, the noise has gone as far, and it stays there.
TEST_F(Shots, AKeyedNoiseSpeedIsIntegrated) {
    const auto at = [&](const std::string& speed, int frame) {
        return render_frames(front_view +
                                 "frames: 1-40\nbackground: transparent\nobjects: [{shape: box, layers: [dissolve: "
                                 "{offset: 1.5, wave_amplitude: 0, noise_speed: " +
                                 speed + "}]}]",
                             {frame})[0]
            .scene;
    };
    const Image steady = at("1", 10);
    EXPECT_GT(mean_difference(at("1", 0), steady), 0.02);
    for (const int frame : {20, 40})
        EXPECT_LT(mean_difference(at("{keys: {0: 1, 20: 0}}", frame), steady), 0.004) << frame;
}

TEST_F(Shots, AFloatNoiseTextureKeepsItsRange) {
    write_image("noise.exr", Image(2, 2, vec4(3, 3, 3, 1)));
    // The front stands at the offset, less 1 and the noise.
    const Image cut = render(front_view +
                             "background: transparent\nobjects: [{shape: box, layers: [dissolve: {offset: 4.25, "
                             "wave_amplitude: 0, noise_texture: noise.exr}]}]")
                          .scene;
    EXPECT_NEAR(mean(cut).a, 0.25, 0.01);
}

}  // namespace
}  // namespace hoarfrost::testing
