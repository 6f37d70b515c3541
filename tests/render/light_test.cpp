// Scenes whose answer is known from a formula.

#include <fmt/format.h>

#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

using Light = Stage;

const std::string white_floor = "objects:\n  - {shape: plane, size: 100, material: " + matte_white + "}\n";

TEST_F(Light, WhiteObjectsVanishInAFurnace) {
    for (const char* material :
         {"roughness: 0.1", "roughness: 1", "metallic: 1, roughness: 0.7", "metallic: 0.5, roughness: 0.3",
          "transmission: 1, roughness: 0", "transmission: 1, thickness: 1, roughness: 0",
          "transmission: 1, thickness: 1, roughness: 0.5", "clearcoat: 1",
          "sheen_color: [1, 1, 1], sheen_roughness: 0.5",
          "layers: [frost: {emission: 0, film_color: [1, 1, 1], frost_color: [1, 1, 1]}]"}) {
        const Image image = render(front_view + fmt::format("environment: {{color: [1, 1, 1]}}\nobjects:\n"
                                                            "  - {{shape: sphere, material: {{color: [1, 1, 1], {}}}}}",
                                                            material),
                                   {"render.bounces=64"})
                                .scene;
        EXPECT_NEAR(mean(image).g, 1, 0.005) << material;
        EXPECT_NEAR(mean(image, {10, 10}, {22, 22}).g, 1, 0.01) << material;
    }
}

// The view factor from a point to a parallel rectangle that has one corner straight above it, at height 1.
float corner_view_factor(float a, float b) {
    const float root_a = std::sqrt(1 + a * a), root_b = std::sqrt(1 + b * b);
    return (a / root_a * std::atan(b / root_a) + b / root_b * std::atan(a / root_b)) / (2 * pi);
}

TEST_F(Light, LampsGiveTheirIrradiance) {
    const std::pair<const char*, float> cases[] = {
        {"{type: sun, direction: [0.6, -0.8, 0], intensity: 3, angle: 0}", 3 * 0.8f},
        {"{type: sun, direction: [0.6, -0.8, 0], intensity: 3, angle: 40}", 3 * 0.8f},
        {"{type: point, position: [3, 4, 0], intensity: 50}", 50 * 0.8f / 25},
        {"{type: point, position: [3, 4, 0], intensity: 50, radius: 2}", 50 * 0.8f / 25},
        {"{type: spot, position: [0, 2, 0], intensity: 8, angle: 30}", 2},
        {"{type: spot, position: [2, 2, 0], intensity: 8, angle: 60}", 0},
        {"{type: area, position: [0, 1, 0], size: [2, 1], intensity: 2}", 2 * pi * 4 * corner_view_factor(1, 0.5f)},
        {"{type: area, position: [0, 1, 0], direction: [0, 1, 0]}", 0}};
    std::string all;
    float total = 0;
    for (const auto& [lamp, irradiance] : cases) {
        const float found = mean(render(top_view + white_floor + "lights: [" + lamp + "]").scene).g;
        EXPECT_NEAR(found, irradiance / pi, 0.003 * irradiance) << lamp;
        all += std::string(lamp) + ",";
        total += irradiance;
    }
    EXPECT_NEAR(mean(render(top_view + white_floor + "lights: [" + all + "]").scene).g, total / pi, 0.003 * total);
}

TEST_F(Light, GlowingMeshesAndBordersGiveTheirIrradiance) {
    const std::string above = top_view + "environment: {color: [0, 0, 0]}\n" + white_floor +
                              "  - {shape: plane, size: [2, 1], position: [0, 1, 0], ";
    const float expected = 4 * corner_view_factor(1, 0.5f);
    const auto lit_by = [&](const std::string& rest) {
        return mean(render(above + rest, {"render.bounces=1"}).scene).g;
    };
    EXPECT_NEAR(lit_by("material: {emission: [1, 1, 1], emission_strength: 3}}"), 3 * expected, 0.01 * expected);
    EXPECT_NEAR(lit_by("layers: [dissolve: {offset: 1.95, wave_amplitude: 0, noise_influence: 0}]}"), expected,
                0.004 * expected);
    Image half_lit(64, 1, vec4(1));
    std::fill_n(half_lit.pixels.begin(), 32, vec4(0, 0, 0, 1));
    write_image("half.png", half_lit);
    EXPECT_NEAR(lit_by("material: {emission_texture: {image: half.png, nearest: true}}}"), expected / 2,
                0.004 * expected);
}

TEST_F(Light, ASkyGivesItsIrradianceAndFacesMinusZ) {
    Image sky(128, 64, vec4(0.2f));
    float irradiance = 0.2f * pi;
    for (int y = 14; y < 18; ++y) {
        const float polar = pi * (static_cast<float>(y) + 0.5f) / 64;
        for (int x = 94; x < 98; ++x) {
            sky.at(x, y) += 200;
            irradiance += 200 * std::cos(polar) * std::sin(polar) * (pi / 64) * (pi / 64);
        }
    }
    write_image("sky.exr", sky);
    EXPECT_NEAR(mean(render(top_view + white_floor + "environment: sky.exr").scene).g, irradiance / pi, 0.005);
    const auto looking = [&](const std::string& target, int rotation) {
        return mean(render(fmt::format("camera: {{position: [0, 0, 0], look_at: {}, fov: 2}}\nenvironment: {{image: "
                                       "sky.exr, rotation: {}}}\n"
                                       "objects: [{{shape: box, position: [0, -9, 0]}}]",
                                       target, rotation))
                        .scene)
            .g;
    };
    EXPECT_NEAR(looking("[1, 1, 0]", 0), 200.2, 0.01);
    EXPECT_NEAR(looking("[0, 1, -1]", 90), 200.2, 0.01);
}

TEST_F(Light, EachBounceAddsOneReflection) {
    const std::string room =
        "camera: {position: [0, 0, 0], look_at: [0, 0, -1]}\nenvironment: {color: [0, 0, 0]}\nobjects:\n"
        "  - {shape: box, material: {color: {linear: [0.5, 0.5, 0.5]}, specular: 0, emission: [1, 1, 1]}}";
    for (const int bounces : {0, 1, 2, 12}) {
        EXPECT_NEAR(mean(render(room, {fmt::format("render.bounces={}", bounces)}).scene).g, 2 - std::pow(0.5, bounces),
                    0.006);
    }
}

TEST_F(Light, HoldsFromMillimetresToKilometres) {
    const auto at = [&](double scale, double away) {
        return render(fmt::format("camera: {{position: [{1}, {2}, {3}], look_at: [{1}, 0, 0]}}\nenvironment: {{color: "
                                  "[0.5, 0.5, 0.5]}}\n"
                                  "lights: [{{type: sun, direction: [-1, -2, -1]}}]\nobjects:\n  - {{scale: {0}, "
                                  "position: [{1}, 0, 0], "
                                  "rotation: {{keys: {{1: [10, 20, 5], 2: [0, 0, 0]}}}}, children: [{{shape: plane, "
                                  "size: 20}}, {{shape: sphere, position: [0, 0.5, 0]}}]}}",
                                  scale, away, 2 * scale, 3 * scale))
            .scene;
    };
    const Image metre = at(1, 0);
    EXPECT_LT(mean_difference(at(0.001, 0), metre), 0.001);
    EXPECT_LT(mean_difference(at(3000, 0), metre), 0.001);
    EXPECT_LT(mean_difference(at(1, 1000), metre), 0.002);
}

TEST_F(Light, GlassPassesSunlightAndAbsorbsByDistance) {
    const std::string pane = top_view + "lights: [{type: sun, intensity: 3.14159}]\n" + white_floor +
                             "  - {shape: box, size: [4, 0.5, 4], position: [0, 1, 0], material: {color: [1, 1, 1], "
                             "transmission: 1, roughness: 0, "
                             "thickness: 1, attenuation_distance: 0.25, attenuation_color: {linear: [1, 0.5, 1]}}}";
    const vec4 floor = mean(render(pane, {"render.bounces=1"}).scene);
    EXPECT_NEAR(floor.r, 0.96 * 0.96, 0.002);
    EXPECT_NEAR(floor.g, 0.96 * 0.96 * 0.25, 0.002);
}

TEST_F(Light, TheDefaultPathLengthGetsThroughManyGlassFaces) {
    std::string panes = front_view + "environment: {color: [1, 1, 1]}\nobjects:\n";
    for (int i = 0; i < 12; ++i) {
        panes += fmt::format(
            "  - {{shape: box, size: [9, 9, 0.1], position: [0, 0, {}], material: {{color: [1, 1, 1], transmission: 1, "
            "roughness: 0, thickness: 1, ior: 1.05}}}}\n",
            i * 0.2);
    }
    EXPECT_NEAR(mean(render(panes).scene).g, 1, 0.01);
}

TEST_F(Light, AdaptiveSamplingReachesItsThresholdWithoutDarkening) {
    const std::string scene = "objects: [{shape: plane, size: 9}, {shape: torus, position: [0, 0.15, 0]}]";
    const Image converged = render(scene, {"render.samples=2048", "render.seed=1"}).scene;
    const Image rough = render(scene, {"render.samples=2048", "render.noise_threshold=0.02"}).scene;
    const Image fine = render(scene, {"render.samples=2048", "render.noise_threshold=0.004"}).scene;
    EXPECT_LT(mean_difference(fine, converged), 0.5 * mean_difference(rough, converged));
    EXPECT_LT(mean_difference(fine, converged), 0.005);
    EXPECT_NEAR(mean(rough).g / mean(converged).g, 1, 0.005);
}

TEST_F(Light, AnOversampledSkyAndALampBesideItGiveTheirExactIrradiance) {
    // A cap 45 degrees in radius, whose share of a floor's view is the sine of that, squared.
    Image sky(256, 128, vec4(vec3(0.1f), 1));
    std::fill_n(sky.pixels.begin(), 256 * 32, vec4(vec3(4), 1));
    write_image("cap.exr", sky);
    const std::string scene = top_view + "environment: {image: cap.exr}\n" +
                              "lights: [{position: [0, 1, 0], radius: 0.5, intensity: 1.5}]\n" +
                              "objects: [{shape: plane, material: " + matte_white + "}]";
    EXPECT_NEAR(mean(render(scene).scene).g, (4 + 0.1) / 2 + 1.5 / pi, 0.01);
}

TEST_F(Light, AWireOnThePageIsNotBrokenByPixelsThatStopEarly) {
    plain = false;
    // A tenth of a pixel wide.
    const Image picture = render(front_view +
                                 "environment: {studio: soft}\nbackground: transparent\nrender: {size: 64}\n"
                                 "objects: [{shape: box, size: [0.0015625, 2, 0.001], position: [0.13, 0, 0]}]")
                              .scene;
    EXPECT_NEAR(mean(picture).a * 64, 0.1, 0.015);
    for (int y = 0; y < 64; y += 4) EXPECT_GT(mean(picture, {0, y}, {64, y + 4}).a, 0) << y;
}

TEST_F(Light, ALampFollowsItsFalloffItsRangeAndTheSwitchesForShadows) {
    const auto light = [&](const std::string& lamp, const std::string& roof = "visible: false") {
        return pi * mean(render(top_view + "lights: [{position: [0, 2, 0], " + lamp +
                                "}]\nobjects:\n- {shape: plane, material: " + matte_white +
                                "}\n- {shape: plane, position: [0, 1, 0], material: {color: '#000', specular: 0}, " +
                                roof + "}")
                             .scene)
                        .r;
    };
    EXPECT_NEAR(light("falloff: 1"), 0.5, 0.005);
    EXPECT_NEAR(light("falloff: 0, range: 3"), std::pow(1 - 16 / 81.0, 2), 0.005);
    EXPECT_EQ(light("visible: false"), 0);
    EXPECT_EQ(light("shadows: true", "shadows: true"), 0);
    EXPECT_NEAR(light("shadows: false, radius: 0.2", "shadows: true"), 0.25, 0.005);
    EXPECT_NEAR(light("shadows: true", "shadows: false"), 0.25, 0.005);
}

}  // namespace
}  // namespace hoarfrost::testing
