// Whole pictures of the materials' lobes, alone and in seeded pairs.

#include <random>

#include <fmt/format.h>

#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

using Lobes = Stage;

std::string card(const std::string& material, const char* more = "") {
    return fmt::format("{{shape: plane, size: 4, rotation: [90, 0, 0], material: {{{}}}{}}}", material, more);
}

std::string sun(const char* direction) {
    return fmt::format("lights: [{{type: sun, direction: {}, intensity: 3.14159}}]\n", direction);
}

TEST_F(Lobes, ALeafPassesItsShareOfTheLightBehindItAndHidesThePage) {
    const std::string leaf =
        "background: transparent\nobjects: [" +
        card("color: [1, 1, 1], specular: 0, diffuse_transmission: 0.25, diffuse_transmission_color: [1, 1, 0]") + "]";
    EXPECT_LT(glm::distance(mean(render(front_view + sun("[0, 0, 1]") + leaf).scene), vec4(0.25f, 0.25f, 0, 1)), 0.005);
    EXPECT_LT(glm::distance(mean(render(front_view + sun("[0, 0, -1]") + leaf).scene), vec4(0.75f, 0.75f, 0.75f, 1)),
              0.005);
}

// Seen head on, GGX's density falls as (1 + (slope / alpha)^2)^-2, where glTF's alpha along U is 0.04 + 0.96 x 0.25.
TEST_F(Lobes, AnisotropyWidensTheHighlightAlongItsTangent) {
    const auto falloff = [&](const char* direction, int degrees) {
        const std::string metal = fmt::format(
            "objects: [{}]",
            card(fmt::format("color: [1, 1, 1], metallic: 1, roughness: 0.2, anisotropy: 0.5, anisotropy_rotation: {}",
                             degrees)));
        return mean(render(front_view + sun(direction) + metal, {"lights.0.angle=0"}).scene).g /
               mean(render(front_view + sun("[0, 0, -1]") + metal, {"lights.0.angle=0"}).scene).g;
    };
    const auto expected = [](float alpha) {
        return std::pow(1 + std::pow(std::tan(std::atan(0.2f) / 2) / alpha, 2), -2);
    };
    EXPECT_NEAR(falloff("[0.2, 0, -1]", 0) / expected(0.28f), 1, 0.03);
    EXPECT_NEAR(falloff("[0, 0.2, -1]", 0) / expected(0.04f), 1, 0.03);
    EXPECT_NEAR(falloff("[0, 0.2, -1]", 90) / expected(0.28f), 1, 0.03);
}

TEST_F(Lobes, GlassReflectsItsSpecularColourAndAQuarterWaveFilmReflectsNoGreen) {
    const auto reflected = [&](const std::string& keys) {
        const std::string pane = card("color: '#000', roughness: 0, transmission: 1, " + keys);
        return vec3(mean(render(front_view + "environment: '#fff'\nobjects: [" + pane + "]").scene));
    };
    EXPECT_LT(glm::distance(reflected("specular_color: [1, 0, 0]"), vec3(0.04f, 0, 0)), 0.002);
    EXPECT_LT(reflected("iridescence: 1, iridescence_ior: 1.225, iridescence_thickness: 111").g, 0.002);
}

TEST_F(Lobes, AClearcoatDimsTheGlowBelowIt) {
    const std::string glow = card("color: '#000', specular: 0, emission: '#fff', clearcoat: 1");
    EXPECT_NEAR(mean(render(front_view + "environment: '#000'\nobjects: [" + glow + "]").scene).g, 0.96, 1e-3);
}

TEST_F(Lobes, SheenNarrowsBelowARoughnessOfAFifth) {
    const auto rim = [&](float roughness) {
        return mean(
                   render(fmt::format("{}environment: '#fff'\nbackground: '#000'\nobjects: [{{shape: sphere, material: "
                                      "{{color: '#000', specular: 0, sheen_color: '#fff', sheen_roughness: {}}}}}]",
                                      front_view, roughness))
                       .scene)
            .g;
    };
    EXPECT_LT(rim(0.08f), 0.6f * rim(0.2f));
}

// A slab shifts what is behind it sideways by Snell's law, and the picture's mean tells where an edge has gone.
class Slab : public Stage {
protected:
    vec3 shift(const std::string& glass, const std::string& around = "") const {
        const std::string scene = fmt::format(
            "{}environment: '#000'\nobjects:\n- {{shape: box, size: [6, 6, 1], rotation: [0, 45, 0], material: {{{}, "
            "{}}}}}\n- {}\n{}",
            front_view, clear, glass,
            "{shape: box, size: [2, 2, 0.01], position: [1, 0, -3.5], material: {color: '#000', specular: 0, emission: "
            "'#fff'}}",
            around);
        return glm::abs(vec3(mean(render(scene).scene)) - 0.5f);
    }

    static float expected(float eta) {
        const float inside = std::asin(std::sin(pi / 4) / eta);
        return std::sin(pi / 4 - inside) / std::cos(inside);
    }

    const std::string clear = "color: [1, 1, 1], transmission: 1, thickness: 1, roughness: 0, specular: 0";
};

TEST_F(Slab, WithinAnotherSolidItBendsByTheRatioOfTheirIndices) {
    EXPECT_NEAR(shift("ior: 1.5").g, expected(1.5f), 0.004);
    EXPECT_NEAR(shift("ior: 1.5", "- {shape: box, size: [9, 9, 6], material: {" + clear + ", ior: 1.33}}").g,
                expected(1.5f / 1.33f), 0.004);
}

// Each of red and blue is a ramp whose centre lies 23/24 of the way out to glTF's index for it.
TEST_F(Slab, DispersionBendsBlueMoreThanRed) {
    const vec3 found = shift("ior: 1.5, dispersion: 8");
    const float spread = 0.5f * 0.025f * 8 * 23 / 24;
    EXPECT_LT(glm::distance(found, vec3(expected(1.5f - spread), expected(1.5f), expected(1.5f + spread))), 0.008);
    EXPECT_GT(found.b - found.r, 0.06);
}

// Material keys that neither absorb nor glow, and then some that do.
const std::vector<std::string> lossless{"metallic: 1",
                                        "transmission: 1",
                                        "transmission: 1, thickness: 1, dispersion: 1",
                                        "clearcoat: 1",
                                        "sheen_color: '#fff', sheen_roughness: 0.4",
                                        "anisotropy: 0.8",
                                        "diffuse_transmission: 0.5",
                                        "specular: 0.3",
                                        "ior: 1.2"};
const std::vector<std::string> others{"emission: '#f80'", "unlit: true", "iridescence: 1", "attenuation_color: '#48f'",
                                      "layers: [frost: {frost_amount: 1}]"};

std::vector<std::string> seeded_pairs(std::vector<std::string> features, size_t count, uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<std::string> pairs;
    while (pairs.size() < count) {
        // Every feature has its turn as the first.
        const std::string &first = features[pairs.size() % features.size()],
                          &second = features[random() % features.size()];
        if (first.substr(0, 8) == second.substr(0, 8)) continue;
        pairs.push_back(fmt::format("color: [1, 1, 1], roughness: {}, {}, {}", static_cast<float>(random() % 4) / 5,
                                    first, second));
    }
    return pairs;
}

std::vector<std::string> all_features() {
    std::vector<std::string> features = lossless;
    features.append_range(others);
    return features;
}

std::string ball_on_floor(const std::string& keys) {
    return "camera: {position: [0, 2, 3], look_at: [0, 0.3, 0]}\nenvironment: {studio: soft}\n"
           "objects: [{shape: plane, size: 9}, {shape: sphere, size: 1.4, position: [0, 0.8, 0], " +
           keys + "}]";
}

TEST_F(Lobes, PairsVanishInAWhiteFurnace) {
    for (const std::string& material : seeded_pairs(lossless, 18, 1)) {
        const Picture ball =
            render(front_view + "environment: '#fff'\nobjects: [{shape: sphere, material: {" + material + "}}]",
                   {"render.size=16", "render.bounces=64"});
        EXPECT_LT(max_component(glm::abs(vec3(mean(ball.scene)) - 1.0f)), 0.025) << material;
    }
}

TEST_F(Lobes, AFinishedDissolveIntoAPairIsThatPair) {
    for (const std::string& material : seeded_pairs(all_features(), 14, 2)) {
        const auto with = [&](const std::string& keys) {
            return shrunk(render(ball_on_floor(keys), {"render.size=16"}).scene, 4);
        };
        EXPECT_LT(mean_difference(with("layers: [dissolve: {progress: 1, blend_texture: {" + material + "}}]"),
                                  with("material: {" + material + "}")),
                  2e-3)
            << material;
    }
}

TEST_F(Lobes, TheDefaultClampAndFilterKeepAPairsLight) {
    plain = false;
    const std::vector<std::string> settings{"render={size: 16, samples: 256, denoise: false, noise_threshold: 0}"};
    for (const std::string& material : seeded_pairs(all_features(), 14, 3)) {
        const std::string scene = ball_on_floor("material: {" + material + "}");
        const vec4 exact = mean(render(scene, {settings[0], "render.clamp=0", "render.filter=box"}).scene);
        EXPECT_LT(glm::distance(mean(render(scene, settings).scene), exact), 0.02f * glm::length(vec3(exact)))
            << material;
    }
}

TEST_F(Lobes, TheDefaultFilterSpreadsAnEdgeAsAGaussian) {
    plain = false;
    const Image edge =
        render(front_view + "background: transparent\nobjects: [" + card("", ", position: [2, 0, 0]") + "]",
               {"render={size: 8, samples: 1024, denoise: false, noise_threshold: 0}"})
            .scene;
    for (int x = 0; x < 8; ++x) {
        EXPECT_NEAR(mean(edge, {x, 0}, {x + 1, 8}).a, 0.5 * std::erfc((3.5 - x) / 0.4 / std::sqrt(2)), 0.01) << x;
    }
}

}  // namespace
}  // namespace hoarfrost::testing
