#include <fmt/format.h>

#include "render/stage.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

class Layers : public Stage {
protected:
    Layers() {
        GltfBuilder card;
        card.add_quad();
        folder.write("card.glb", card.glb());
        passes = {pass_named("frost"), pass_named("border"), Pass::emission, Pass::albedo, Pass::depth};
    }

    // A camera and a light over a floor; more objects may follow.
    const std::string set =
        "camera: {position: [1.5, 1.6, 2], look_at: [0, 0.4, 0]}\nenvironment: {color: [0.6, 0.6, 0.6]}\n"
        "lights: [{type: sun, direction: [-1, -2, 1], intensity: 2}]\nobjects:\n  - {shape: plane, size: 8}\n";
    const std::string flat = "wave_amplitude: 0, noise_influence: 0";
};

TEST_F(Layers, ARenderedCardMatchesTheFrostMaps) {
    for (const int percent : {30, 50, 75}) {
        Image expected = read_exr(fmt::format(HOARFROST_SOURCE_DIR "/tests/data/frost_map_0{}.exr", percent));
        const Picture card = render(
            front_view + fmt::format("objects: [{{mesh: card.glb, layers: [frost: {{frost_amount: 0.{}}}]}}]", percent),
            {"render.size=256", "render.samples=16", "render.bounces=0"});
        const Image alpha = pass_of(card, pass_named("frost"));
        Image error = expected;
        for (size_t i = 0; i < error.pixels.size(); ++i) {
            const vec4 map = expected.pixels[i];
            error.pixels[i] =
                glm::abs(vec4(vec3(map) * map.a, map.a) - vec4(vec3(card.scene.pixels[i]), alpha.pixels[i].x));
        }
        EXPECT_LT(mean(error).a, std::min(0.02f, 0.1f * mean(expected).a));
        EXPECT_LT(max_component(vec3(mean(error))), 0.004);
    }
}

TEST_F(Layers, ALayerThatHasNotBegunChangesNothing) {
    Image leaf(2, 2, vec4(0.2f, 0.7f, 0.1f, 1));
    leaf.at(0, 0).a = 0;
    write_image("leaf.png", leaf);
    const auto with = [&](const std::string& layers) {
        return render(set + "  - {layers: [" + layers +
                      "], children: [{shape: sphere, size: 0.6, position: [0, 0.3, 0]}, "
                      "{mesh: card.glb, position: [0, 0.5, 0.5], rotation: [0, 200, 0], material: {color_texture: "
                      "leaf.png, alpha_cutoff: 0.5}}]}")
            .scene;
    };
    const Image bare = with("");
    EXPECT_LT(largest_difference(with("frost: {frost_amount: 0, ground_bias: 0.9}"), bare), 1e-4);
    EXPECT_LT(largest_difference(with("frost: {progress: 0}"), bare), 1e-4);
    EXPECT_LT(largest_difference(with("dissolve: {progress: 0}"), bare), 1e-4);
    EXPECT_GT(largest_difference(with("frost: {progress: 0.5}"), bare), 0.1);
}

TEST_F(Layers, SixtyFourDissolvedObjectsEqualTheirAbsence) {
    std::string row;
    for (int i = 0; i < 64; ++i) {
        row += fmt::format(
            "  - {{shape: box, size: [1, 1, 0.02], position: [0, 0.5, {}], layers: [dissolve: {{progress: 1}}]}}\n",
            1 - i * 0.03);
    }
    const std::vector<std::string> settings{"render.bounces=2", "render.samples=16"};
    const Picture with = render(set + row, settings), without = render(set, settings);
    EXPECT_LT(largest_difference(with.scene, without.scene), 1e-4);
    EXPECT_LT(largest_difference(pass_of(with, Pass::depth), pass_of(without, Pass::depth)), 1e-4);
}

TEST_F(Layers, AHalfDissolvedCardIsHalfACardToEveryRay) {
    const std::string mirror = set +
                               "  - {shape: plane, size: 3, position: [0, 0.5, -1], rotation: [90, 0, 0], material: "
                               "{metallic: 1, roughness: 0}}\n";
    const std::vector<std::string> settings{"background=transparent"};
    const Picture cut =
        render(mirror + "  - {mesh: card.glb, position: [0, 1, 0], layers: [dissolve: {offset: 2, border_height: 0, " +
                   flat + "}]}",
               settings);
    const Picture half = render(mirror + "  - {mesh: card.glb, position: [0, 1.25, 0], scale: [1, 0.5, 1]}", settings);
    const Picture whole = render(mirror + "  - {mesh: card.glb, position: [0, 1, 0]}", settings);
    EXPECT_LT(largest_difference(cut.scene, half.scene), 0.02);
    EXPECT_LT(largest_difference(pass_of(cut, Pass::depth), pass_of(half, Pass::depth)), 1e-4);
    EXPECT_GT(largest_difference(cut.scene, whole.scene), 0.2);
}

TEST_F(Layers, TheInsideOfACutIsSolidAndLitEvenOnTheFloor) {
    const Picture cut = render(
        "camera: {position: [0, 5, 0], look_at: [0, 0, 0], ortho_height: 0.9}\nlights: [{type: sun, direction: [0.8, "
        "-0.6, 0], angle: 0, intensity: 3.14159}]\n"
        "objects:\n  - {shape: plane, size: 8}\n  - {shape: box, position: [0, 0.5, 0], layers: [dissolve: {up: false, "
        "offset: 0.2, emission_intensity: 0, " +
            flat + "}]}",
        {"render.bounces=1"});
    EXPECT_LT(largest_difference(cut.scene, Image(32, 32, vec4(0.6f, 0.6f, 0, 1))), 0.01);
}

TEST_F(Layers, BacksSeenThroughAlphaOrGlassKeepTheirLook) {
    for (const char* material :
         {"{opacity: 0.5, double_sided: false}", "{transmission: 1, roughness: 0, thickness: 1}"}) {
        const auto look = [&](const std::string& layers) {
            return mean(render(front_view +
                               "environment: {color: [1, 1, 1]}\nobjects: [{shape: box, size: [3, 30, 1], material: " +
                               material + ", layers: [" + layers + "]}]")
                            .scene);
        };
        EXPECT_LT(glm::distance(look("dissolve: {offset: -13, emission_intensity: 0, " + flat + "}"), look("")), 0.003)
            << material;
    }
}

TEST_F(Layers, TheOrderOfTheStackDecidesWhatIsFrosted) {
    const std::string frost = "frost: {frost_amount: 1}";
    const std::string snow = "dissolve: {offset: 1, border_height: 0.25, blend_texture: [0, 0, 1], " + flat + "}";
    const auto stacked = [&](const std::string& layers) {
        return render(front_view + "objects: [{mesh: card.glb, layers: [" + layers + "]}]");
    };
    const Picture under = stacked(frost + ", " + snow), over = stacked(snow + ", " + frost);
    EXPECT_GT(mean(pass_of(under, pass_named("frost")), {0, 0}, {32, 8}).x, 0.3);
    EXPECT_EQ(mean(pass_of(under, pass_named("frost")), {0, 8}, {32, 32}).x, 0);
    EXPECT_GT(mean(pass_of(over, pass_named("frost")), {0, 8}, {32, 32}).x, 0.3);
    EXPECT_EQ(mean(pass_of(under, Pass::albedo), {0, 16}, {32, 32}), vec4(0, 0, 1, 0));
    EXPECT_EQ(mean(pass_of(under, Pass::emission), {0, 8}, {32, 16}), vec4(1, 1, 0, 0));
    EXPECT_NEAR(mean(pass_of(under, pass_named("border"))).x, 0.25, 1e-4);
}

TEST_F(Layers, FrostIsOnFrontFacesOnlyAndSticksUnderMotion) {
    const auto coverage = [&](const std::string& keys, const std::vector<std::string>& settings = {}) {
        return pass_of(
            render(front_view + "objects: [{mesh: card.glb, material: {}, layers: [frost], " + keys + "}]", settings),
            pass_named("frost"));
    };
    EXPECT_EQ(mean(coverage("rotation: [0, 180, 0]")).x, 0);
    EXPECT_LT(mean_difference(coverage("position: [0, 0, 1], scale: 3", {"camera.ortho_height=3"}), coverage("")),
              1e-4);
}

TEST_F(Layers, FrostSpreadsFromItsOrigin) {
    const Image frost = pass_of(
        render(front_view + "objects: [{mesh: card.glb, layers: [frost: {progress: 0.25, origin: [-0.5, 0, 0]}]}]"),
        pass_named("frost"));
    EXPECT_GT(mean(frost, {0, 12}, {6, 20}).x, 0.3);
    EXPECT_EQ(mean(frost, {28, 0}, {32, 32}).x, 0);
}

TEST_F(Layers, ProgressIsEvenAtAnySizeAndHeight) {
    FrameList frames(21);
    std::iota(frames.begin(), frames.end(), 1);
    for (const char* layer : {"frost: {ground_bias: 0.9, ", "dissolve: {", "dissolve: {up: false, "}) {
        std::vector<std::vector<float>> curves;
        for (const double size : {0.02, 30.0}) {
            const auto pictures = render_frames(
                fmt::format("frames: 1-21\nbackground: transparent\nobjects: [{{shape: box, size: {0}, position: [0, "
                            "{0}, 0], layers: [{1}progress: {{keys: {{1: 0, 21: 1}}}}}}]}}]",
                            size, layer),
                frames, {"render.bounces=0", "render.samples=16"});
            const auto amount = [&](const Picture& picture) {
                return *layer == 'f' ? mean(pass_of(picture, pass_named("frost"))).x : mean(picture.scene).a;
            };
            std::vector<float>& curve = curves.emplace_back();
            for (const Picture& picture : pictures)
                curve.push_back((amount(picture) - amount(pictures[0])) / (amount(pictures[20]) - amount(pictures[0])));
            EXPECT_EQ(std::min(amount(pictures[0]), amount(pictures[20])), 0);
        }
        for (size_t i = 1; i < 21; ++i) {
            EXPECT_GE(curves[0][i] - curves[0][i - 1], 0) << layer << i;
            EXPECT_LT(curves[0][i] - curves[0][i - 1], 0.12) << layer << i;
            EXPECT_NEAR(curves[0][i], curves[1][i], 0.01) << layer << i;
        }
    }
}

}  // namespace
}  // namespace hoarfrost::testing
