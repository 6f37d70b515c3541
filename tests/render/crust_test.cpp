// The frost crust, and what stands on it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/error.h"
#include "platform/threads.h"
#include "render/frame_renderer.h"
#include "render/stage.h"
#include "scene/load.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Crust : public Stage {
protected:
    // A box half as wide as the picture.
    static std::string box_with(const std::string& layers, const std::string& keys = "") {
        return front_view +
               fmt::format(
                   "frames: 1-6\nbackground: transparent\nobjects: [{{shape: box, size: 0.5, layers: [{}], {}}}]\n",
                   layers, keys);
    }

    // The mean alpha around that box.
    static float beyond_outline(const Picture& picture) {
        return mean(picture.scene).a - mean(picture.scene, {8, 8}, {24, 24}).a / 4;
    }

    const std::string spiky =
        "frost: {pattern: crust, crystals: 1500, crystal_length: 0.08, progress: {keys: {1: 0, 6: 1}}}";
    const std::vector<std::string> quick{"render.samples=8", "render.bounces=2"};
};

TEST_F(Crust, IsNeverPinkOnRed) {
    passes = {Pass::albedo, pass_named("frost")};
    for (const char* preset : {"freeze", "hoarfrost"}) {
        const Picture picture = render(
            box_with(fmt::format("frost: {{preset: {}, progress: 1, mist: 0}}", preset), "material: '#c02010'"), quick);
        EXPECT_NEAR(mean(pass_of(picture, pass_named("frost")), {8, 8}, {24, 24}).x, 1, 1e-3);
        for (const vec4 albedo : pass_of(picture, Pass::albedo).pixels)
            ASSERT_TRUE(albedo.r <= albedo.g && albedo.g <= albedo.b) << preset;
    }
}

TEST_F(Crust, TravelsAlongItsDirectionOrFromItsOrigin) {
    passes = {pass_named("frost")};
    const auto halves = [&](const std::string& keys) {
        const Image frost =
            pass_of(render(box_with("frost: {pattern: crust, progress: 0.35, raggedness: 0.1, " + keys + "}"), quick),
                    pass_named("frost"));
        return std::pair(mean(frost, {8, 8}, {10, 24}).x, mean(frost, {22, 8}, {24, 24}).x);
    };
    EXPECT_THAT(halves("direction: [1, 0, 0]"), ::testing::Pair(::testing::Gt(0.99), 0));
    EXPECT_THAT(halves("origin: [2, 0, 0]"), ::testing::Pair(0, ::testing::Gt(0.99)));
}

TEST_F(Crust, CrystalsBreakTheOutlineAndGrowSteadily) {
    std::vector<float> areas;
    for (const Picture& picture : render_frames(box_with(spiky), {1, 2, 3, 4, 5, 6}, quick))
        areas.push_back(beyond_outline(picture));
    EXPECT_NEAR(areas[0], 0, 1e-6);
    EXPECT_GT(areas[5], 0.03);
    EXPECT_TRUE(std::ranges::is_sorted(areas));
    // A shared block only scales the triangles that a lone frame builds.
    const Picture alone = render_frames(box_with(spiky), {4}, {"render.samples=8", "render.share_frames=false"})[0];
    EXPECT_NEAR(beyond_outline(alone), areas[3], 1e-3);
}

TEST_F(Crust, CrystalsGoWhereADissolveHasEaten) {
    const Image image =
        render_frames(box_with(spiky + ", dissolve: {pattern: ragged, progress: 0.6, raggedness: 0}"), {6}, quick)[0]
            .scene;
    EXPECT_EQ(mean(image, {0, 18}, {32, 32}).a, 0);
    EXPECT_GT(mean(image, {0, 0}, {32, 8}).a, 0.01);
}

TEST_F(Crust, CrystalsFollowADeformingMesh) {
    GltfBuilder sheet;
    sheet.add_quad()["targets"] = {
        {{"POSITION", sheet.add_accessor("VEC3", {0.5, 0, 0, 0.5, 0, 0, 0.5, 0, 0, 0.5, 0, 0})}}};
    sheet.add_clip("slide", 0, "weights", {0, 0.04f, 1}, {0, 1, 1});
    folder.write("sheet.glb", sheet.glb());
    const auto pictures = render_frames(front_view +
                                            "background: transparent\nobjects: [{mesh: sheet.glb, scale: 0.5, "
                                            "position: [-0.125, 0, 0], animation: slide, layers: "
                                            "[frost: {progress: 1, crystals: 12000, crystal_length: 0.2}]}]",
                                        {1, 3}, {"render.samples=1024", "render.bounces=1"});
    // The sheet has moved by eight pixels.
    EXPECT_GT(mean(pictures[0].scene, {0, 0}, {4, 32}).a, 0.005);
    EXPECT_NEAR(mean(pictures[0].scene, {0, 0}, {4, 32}).a, mean(pictures[1].scene, {8, 0}, {12, 32}).a, 1e-3);
}

TEST_F(Crust, SnowLiesOnlyWhereItCouldFall) {
    passes = {pass_named("frost")};
    const std::string scene =
        "camera: {position: [0, 0.4, 0], look_at: [0, 0, 0], ortho_height: 1}\nobjects:\n"
        "  - {shape: plane, size: 1, layers: [frost: {preset: snowcap, progress: 1, crystals: 2000}]}\n"
        "  - {shape: plane, size: 2, position: [-1, 0.5, 0]}";
    const Image snow = pass_of(render(scene, quick), pass_named("frost"));
    EXPECT_EQ(mean(snow, {0, 0}, {15, 32}).x, 0);
    EXPECT_GT(mean(snow, {17, 0}, {32, 32}).x, 0.99);
    const Image wall =
        pass_of(render(box_with("frost: {preset: snowcap, progress: 1, crystals: 2000}"), quick), pass_named("frost"));
    EXPECT_EQ(mean(wall, {0, 10}, {32, 32}).x, 0);
}

TEST_F(Crust, AStillCameraSharesItsFramesAndAnySplitGivesTheSameBytes) {
    const std::string scene = box_with(
        "frost: {preset: freeze, crystals: 800, progress: {keys: {1: 0.2, 6: 1}}}, dissolve: {preset: fire, progress: "
        "{keys: {1: 0.1, 6: 0.4}}}");
    AssetLibrary assets;
    const Scene parsed = parse_scene(scene, folder / "scene.yaml");
    EXPECT_EQ(FrameRenderer(parsed, assets, {}).blocks(parsed.frames).size(), 1U);
    std::vector<Picture> range, alone;
    with_threads(16, [&] { range = render_frames(scene, {2, 4, 5}, quick); });
    with_threads(1, [&] { alone = render_frames(scene, {4}, quick); });
    EXPECT_TRUE(range[1].scene.pixels == alone[0].scene.pixels);
    EXPECT_FALSE(range[2].scene.pixels == alone[0].scene.pixels);
}

TEST_F(Crust, RefusesTooManyAndKeysThatWouldDoNothing) {
    const auto refusal = [&](const std::string& layers, const char* text) {
        EXPECT_THAT([&] { render(box_with(layers)); }, ThrowsMessage<InputError>(HasSubstr(text))) << layers;
    };
    refusal("frost: {crystals: 500001}", "500000");
    refusal("frost: {crystals: 300000}, frost: {crystals: 300000}", "passes the limit of 500000");
    refusal("frost: {mist: 3}", "only a crust has 'mist'");
    refusal("frost: {preset: freeze, ground_bias: 1}", "direction");
    refusal("frost: {preset: freeze, seed: {keys: {1: 1, 2: 2}}}", "takes no keys");
    refusal("dissolve: {embers: 3}", "only a ragged dissolve has 'embers'");
    refusal("dissolve: {preset: fire, offset: 1}", "needs 'progress'");
    refusal("dissolve: {preset: fire, border_height: 1}", "use 'ramp_width'");
}

}  // namespace
}  // namespace hoarfrost::testing
