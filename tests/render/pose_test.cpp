// Nodes, clips in sequence, and the cameras and looks that sellers use.

#include <fmt/format.h>

#include "output/dressing/dressing.h"
#include "render/stage.h"
#include "scene/load.h"
#include "studio/catalog.h"
#include "studio/turntable.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

class Posed : public Stage {
protected:
    // Two squares a quarter of the picture across, side by side.
    Posed() {
        GltfBuilder gltf;
        for (const auto& [name, x] : {std::pair("left", -0.25), {"right", 0.25}}) {
            gltf.add_quad();
            gltf.json["nodes"].back().update(
                {{"name", name}, {"translation", {x, 0, 0}}, {"scale", {0.25, 0.25, 0.25}}});
        }
        gltf.add_clip("rise", 0, "translation", {0, 0.4f}, {-0.25f, 0, 0, -0.25f, 0.25f, 0});
        gltf.add_clip("walk", 0, "translation", {0, 0.4f}, {-0.25f, 0, 0, 0.25f, -0.25f, 0});
        folder.write("two.glb", gltf.glb());
    }

    Picture at(int frame, const std::string& keys) const {
        return render_frames(front_view + "background: transparent\nobjects: [{mesh: two.glb, " + keys + "}]", {frame},
                             {"render.bounces=0"})[0];
    }

    // The centre of what covers the picture, from -0.5 to 0.5 right and up, and then its area.
    static vec3 blot(const Image& image) {
        vec3 sum(0);
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x)
                sum += image.at(x, y).a * vec3((x + 0.5f) / image.width - 0.5f, 0.5f - (y + 0.5f) / image.height, 1);
        }
        return {vec2(sum) / std::max(sum.z, 1e-9f), sum.z / static_cast<float>(image.pixels.size())};
    }

    ::testing::AssertionResult shows(int frame, const std::string& keys, vec3 expected) const {
        const vec3 found = blot(at(frame, keys).scene);
        if (glm::distance(found, expected) < 2e-3f) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << fmt::format("{} {} {}", found.x, found.y, found.z);
    }

    const std::string left_only = "nodes: {right: {visible: false}}, ";
};

TEST_F(Posed, NodesAndObjectsComeAndGoAndMove) {
    const std::string blinking = "nodes: {'r*': {visible: {keys: {1: true, 5: false}}}}";
    EXPECT_TRUE(shows(4, blinking, {0, 0, 0.125f}));
    EXPECT_TRUE(shows(5, blinking, {-0.25f, 0, 0.0625f}));
    EXPECT_TRUE(shows(4, "visible: {keys: {1: false, 5: true}}", vec3(0)));
    EXPECT_TRUE(shows(5, "visible: {keys: {1: false, 5: true}}", {0, 0, 0.125f}));
    EXPECT_TRUE(
        shows(1, "nodes: {right: {visible: false}, left: {position: [0.25, 0.125, 0], scale: 2}}", {0, 0.125f, 0.25f}));
    EXPECT_TRUE(shows(3, "nodes: {right: {visible: false}, left: {rotation: {keys: {1: [0, 0, 0], 3: [0, 60, 0]}}}}",
                      {-0.25f, 0, 0.03125f}));
}

TEST_F(Posed, ANodeTakesAMaterialALayerAndAnOrigin) {
    passes = {Pass::albedo, pass_named("frost")};
    const Image albedo =
        pass_of(at(1, "nodes: {left: {material: '#f00'}, right: {layers: [clay: {color: '#00f'}]}}"), Pass::albedo);
    EXPECT_EQ(vec3(albedo.at(8, 16)), vec3(1, 0, 0));
    EXPECT_EQ(vec3(albedo.at(24, 16)), vec3(0, 0, 1));
    const Image frost = pass_of(
        at(1, "layers: [frost: {pattern: crust, progress: 0.45, raggedness: 0, origin: right}]"), pass_named("frost"));
    EXPECT_GT(frost.at(24, 16).x, 0.9);
    EXPECT_EQ(frost.at(8, 16).x, 0);
}

TEST_F(Posed, ClipsFollowOneAnotherBlendAndStayInPlace) {
    const std::string both = left_only + "animation: {clip: rise, then: {clip: walk, blend: 4}}";
    EXPECT_TRUE(shows(6, both, {-0.25f, 0.125f, 0.0625f}));
    // Half way from the end of the first to two frames into the second.
    EXPECT_TRUE(shows(13, both, {-0.2f, 0.1f, 0.0625f}));
    EXPECT_TRUE(shows(16, both, {0, -0.125f, 0.0625f}));
    EXPECT_TRUE(shows(6, left_only + "animation: {clip: walk, in_place: true}", {-0.25f, -0.125f, 0.0625f}));
}

TEST_F(Posed, ALensShiftSlidesThePictureAndFramingClearsATitle) {
    const std::string scene = "background: transparent\nobjects: [sphere]\n";
    const vec3 plain_blot = blot(render(scene + "camera: {margin: 0.25}").scene);
    EXPECT_LT(glm::distance(blot(render(scene + "camera: {margin: 0.25, shift: [0.125, 0]}").scene),
                            plain_blot - vec3(0.125f, 0, 0)),
              2e-3);
    const Image titled = render(scene + "overlays: [{text: Title, size: 0.2}]").scene;
    EXPECT_EQ(mean(titled, {0, 0}, {32, 9}).a, 0);
    EXPECT_GT(mean(titled, {0, 27}, {32, 29}).a, 0);
}

TEST_F(Posed, AWireframeHasEvenLinesAndNoDiagonalInAQuad) {
    passes = {Pass::albedo};
    const auto ink = [&](const char* faces, int degrees) {
        folder.write("quads.obj", std::string("v -9 -9 0\nv 0 -9 0\nv 9 -9 0\nv -9 9 0\nv 0 9 0\nv 9 9 0\n") + faces);
        const std::string object = fmt::format(
            "objects: [{{mesh: quads.obj, rotation: [0, {}, 0], scale: 0.4, layers: [clay: {{color: '#fff', "
            "line_color: '#000', line_width: 2}}]}}]",
            degrees);
        return 32 *
               (1 -
                mean(pass_of(render("camera: {position: [0, 0, 9], look_at: [0, 0, 0], ortho_height: 3}\n" + object),
                             Pass::albedo))
                    .r);
    };
    EXPECT_NEAR(ink("f 1 2 5 4\nf 2 3 6 5\n", 0), 2, 0.02);
    EXPECT_NEAR(ink("f 1 2 5 4\nf 2 3 6 5\n", 55), 2, 0.02);
    EXPECT_GT(ink("f 1 2 5\nf 1 5 4\nf 2 3 6 5\n", 0), 2.3);
}

TEST_F(Posed, PacksAreFramedEachForItselfOrAtOneScale) {
    const auto pyramid = [&](const std::string& name, float side) {
        GltfBuilder gltf;
        gltf.add_mesh({0, 0, 0, side, 0, 0, 0, side, 0, 0, 0, side}, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
        return folder.write(name + ".glb", gltf.glb());
    };
    TurntableRequest request{
        .size = {32, 32}, .frames = 2, .background = "transparent", .motion = Motion::still, .shadow = false};
    AssetLibrary assets;
    const std::vector exhibits{exhibit_of(request, pyramid("a", 1), "a", assets, true),
                               exhibit_of(request, pyramid("b", 2), "b", assets, true)};
    const auto reel = render_frames(to_yaml(reel_scene(request, exhibits)), {2, 3});
    EXPECT_LT(glm::distance(blot(reel[0].scene), blot(reel[1].scene)), 1e-3);
    EXPECT_GT(blot(reel[0].scene).z, 0.25);

    const auto halves = [&](bool fills_cells) {
        request.size = {96, 32};
        const Image sheet =
            render(to_yaml(catalog_scene(request, {fills_cells}, exhibits, "pack")), {"render.size=[96, 32]"}).scene;
        int gap = 0;
        for (const bool covered : {false, true}) {
            while ((mean(sheet, {gap, 0}, {gap + 1, 32}).a > 0) == covered) ++gap;
        }
        return mean(sheet, {gap, 0}, {96, 32}).a * (96 - gap) / (mean(sheet, {0, 0}, {gap, 32}).a * gap);
    };
    EXPECT_NEAR(halves(false), 4, 0.05);
    EXPECT_NEAR(halves(true), 1, 0.02);

    request.size = {32, 32};
    request.enclose = swept_cylinder(exhibits[1]);
    const auto area = [&](const char* file) {
        request.model = folder / file;
        return blot(render(to_yaml(turntable_scene(request, assets, "model"))).scene).z;
    };
    EXPECT_NEAR(area("b.glb") / area("a.glb"), 4, 0.3);
}

TEST_F(Posed, OverlaysAndABackgroundImageKeepTheirExactColours) {
    write_image("red.png", Image(4, 2, vec4(0.8f, 0.2f, 0, 1)));
    write_image("blue.png", Image(3, 9, vec4(0, 0.4f, 0.6f, 1)));
    const Scene scene = parse_scene(
        "objects: []\nrender: {size: 100, view: aces}\nbackground: blue.png\noverlays:\n"
        "  - {image: red.png, anchor: top_left, position: [0.1, 0.2], size: 0.1}\n"
        "  - {text: '{name}', anchor: bottom, size: 0.5, color: '#12ab34', visible: {keys: {1: true, 2: false}}}",
        folder / "scene.yaml");
    const Dressing dressing(scene,
                            [](const OverlaySpec& /*overlay*/) { return std::pair<std::string, size_t>("I", 0); });
    Frame first(100, 100), second(100, 100);
    dressing.apply(first, 1);
    dressing.apply(second, 2);
    const Rgba8 red(204, 51, 0, 255), blue(0, 102, 153, 255);
    EXPECT_EQ(first.at(50, 66), Rgba8(0x12, 0xab, 0x34, 255));
    EXPECT_TRUE(second.at(10, 20) == red && second.at(29, 29) == red);
    EXPECT_EQ(std::ranges::count(second.pixels, blue), 100 * 100 - 200);
}

TEST(Smooth, PassesThroughItsKeysWithoutCornersOrOvershoot) {
    const Scene scene =
        parse_scene("objects: []\nrender: {exposure: {keys: {1: 0, 11: 1, 15: 5, 30: 2}, ease: smooth}}", "scene.yaml");
    const Animated<float>& track = scene.render.exposure;
    for (const auto& key : track.keys) {
        const float before = key.value - track.at(key.frame - 0.01), after = track.at(key.frame + 0.01) - key.value;
        EXPECT_EQ(track.at(key.frame), key.value);
        EXPECT_NEAR(before, after, 1e-4);
    }
    EXPECT_GT(track.at(11.5) - track.at(10.5), 0.1);
    for (int step = 0; step < 300; ++step) ASSERT_TRUE(track.at(step / 10.0) >= 0 && track.at(step / 10.0) <= 5);
}

TEST(Smooth, LeavesASwitchToStep) {
    const Animated<bool> track{.keys = {{1, true, {.smooth = true}}, {5, false, {.smooth = true}}, {9, true}}};
    EXPECT_TRUE(track.at(4.9));
    EXPECT_FALSE(track.at(8.9));
}

}  // namespace
}  // namespace hoarfrost::testing
