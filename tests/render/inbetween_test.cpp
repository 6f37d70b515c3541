// Shared frames that take their lighting from denoised neighbours must be as good as those denoised alone.

#include <fmt/format.h>

#include "post/denoiser.h"
#include "render/frame_renderer.h"
#include "render/stage.h"
#include "scene/load.h"

namespace hoarfrost::testing {
namespace {

class Inbetweens : public Stage {
protected:
    void SetUp() override {
        if (!denoiser_name()) GTEST_SKIP() << "this build has no denoiser";
        plain = false;
    }

    static std::string beside_a_ball(const std::string& ball, const std::string& layer) {
        return fmt::format(
            "frames: 1-36\ncamera: {{position: [0, 1.8, 4.2], look_at: [0, 0.5, 0], fov: 26}}\nrender: {{size: 48}}\n"
            "objects:\n  - {{shape: plane, size: 100, material: slate}}\n"
            "  - {{shape: sphere, size: 0.7, position: [0.6, 0.35, 0.3], material: {}}}\n"
            "  - {{shape: sphere, position: [-0.4, 0.5, 0], material: gold, layers: [{}]}}\n",
            ball, layer);
    }

    static std::string frost_with(const std::string& keys) { return "frost: {progress: {keys: {" + keys + "}}}"; }

    // Of the default picture, over that of the same frame traced and denoised alone.
    float relative_error(const std::string& scene, int frame) const {
        const auto shown = [&](const std::vector<std::string>& settings) {
            return render_frames(scene, {frame}, settings)[0].display;
        };
        const std::string alone = "render.share_frames=false";
        const Image truth = shown({alone, "render.samples=512", "render.noise_threshold=0", "render.seed=5"});
        return mean_difference(shown({}), truth) / mean_difference(shown({alone}), truth);
    }
};

TEST_F(Inbetweens, ThePictureDoesNotPopWhereABlockEnds) {
    const auto pictures = render_frames(beside_a_ball("glass", frost_with("1: 0.5, 36: 0.53")), parse_frames("1-36"));
    std::vector<float> changes;
    for (size_t i = 1; i < pictures.size(); ++i) {
        Image squared = pictures[i].display;
        for (size_t pixel = 0; pixel < squared.pixels.size(); ++pixel) {
            const vec4 change = squared.pixels[pixel] - pictures[i - 1].display.pixels[pixel];
            squared.pixels[pixel] = vec4(glm::dot(change, change));
        }
        changes.push_back(std::sqrt(mean(squared).x));
    }
    std::ranges::sort(changes);
    EXPECT_LT(changes.back(), 3 * changes[changes.size() / 2]);
}

TEST_F(Inbetweens, GrowingFrostIsAsCloseToTheConvergedPicture) {
    EXPECT_LT(relative_error(beside_a_ball("marble", frost_with("1: 0, 36: 1")), 21), 1.1);
}

TEST_F(Inbetweens, WhatNeitherKeyFrameHasStillShowsInAMirror) {
    const std::string flash = "frost: {progress: 1, emission: {keys: {1: 0, 4: 0.001, 5: 8, 6: 0.002, 9: 0.003}}}";
    EXPECT_LT(relative_error(beside_a_ball("{metallic: 1, roughness: 0}", flash), 5), 1.1);
}

TEST_F(Inbetweens, AnEditToTheBlockBeforeMakesStaleExactlyTheFramesThatItChanges) {
    std::vector<std::vector<Picture>> pictures;
    std::vector<std::vector<uint64_t>> hashes;
    const FrameList frames{17, 31, 32, 33};
    for (const char* early : {"0.1", "0.9"}) {
        const std::string yaml = beside_a_ball("marble", frost_with(fmt::format("1: {}, 9: 0.2, 48: 0.5", early)));
        pictures.push_back(render_frames(yaml, frames));
        const Scene scene = parse_scene(yaml, folder / "scene.yaml");
        AssetLibrary assets;
        const FrameRenderer renderer(scene, assets, {});
        hashes.emplace_back();
        for (const int frame : frames) hashes.back().push_back(renderer.picture_hash(frame, {}));
    }
    for (size_t i = 0; i < frames.size(); ++i) {
        const bool is_changed = frames[i] < 32;
        EXPECT_EQ(pictures[0][i].scene.pixels != pictures[1][i].scene.pixels, is_changed) << frames[i];
        EXPECT_EQ(hashes[0][i] != hashes[1][i], is_changed) << frames[i];
    }
}

}  // namespace
}  // namespace hoarfrost::testing
