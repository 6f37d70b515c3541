// The ragged dissolve, and what leaves it.

#include <fmt/format.h>

#include "core/color.h"
#include "effects/loop_clock.h"
#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

class Burn : public Stage {
protected:
    // In the dark, it fills the picture.
    static std::string wall_with(const std::string& keys) {
        return front_view +
               "environment: '#000'\nbackground: transparent\nobjects: [{shape: plane, size: 1.01, rotation: [90, 0, "
               "0], "
               "layers: [dissolve: {pattern: ragged, " +
               keys + "}]}]\n";
    }
};

TEST_F(Burn, CoolsSmoothlyFromWhiteHeatThroughOrangeToChar) {
    const Image image =
        render(
            wall_with("progress: 0.5, direction: [1, 0, 0], raggedness: 0, ramp_width: 0.4, char_width: 0, veins: 0, "
                      "core_color: '#fff', border_color: '#ff7800', emission_intensity: 4"))
            .scene;
    int edge = 0;
    while (image.at(edge, 16).a < 1) ++edge;
    EXPECT_GT(image.at(edge, 16).b, 0.3 * image.at(edge, 16).r);
    EXPECT_LT(image.at(edge + 5, 16).g, 0.2 * image.at(edge + 5, 16).r);
    for (int x = edge; x < edge + 11; ++x) EXPECT_GT(image.at(x, 16).r, image.at(x + 1, 16).r) << x;
    EXPECT_EQ(image.at(edge + 13, 16).r, 0);
}

TEST_F(Burn, RunsFromWholeToGone) {
    for (const char* way : {"up: false", "origin: [0.1, 0, 0]", "cell_size: 0.1"}) {
        std::vector<float> left;
        for (const Picture& picture :
             render_frames(wall_with(fmt::format(
                               "{}, progress: {{keys: {{1: 0, 2: 0.01, 3: 0.4, 4: 0.7, 5: 0.99, 6: 1}}}}", way)),
                           {1, 2, 3, 4, 5, 6}, {"render.samples=8"})) {
            left.push_back(mean(picture.scene).a);
        }
        EXPECT_TRUE(std::ranges::is_sorted(left, std::greater())) << way;
        EXPECT_TRUE(left[0] == 1 && left[1] > 0.995 && left[4] < 0.005 && left[5] == 0)
            << ::testing::PrintToString(left);
        EXPECT_GT(left[2] - left[3], 0.2) << way;
    }
}

// A level dissolve that eats nothing keeps the triangles from being sorted out.
TEST_F(Burn, SkippingWhatIsEatenChangesNoPixel) {
    const auto picture = [&](const std::string& other_layer) {
        return render(
                   "camera: {position: [1, 1.5, 2], look_at: [0, 0, 0]}\nlights: [{type: sun, angle: 0}]\nobjects:\n"
                   "  - {shape: plane, size: 4, position: [0, -0.6, 0]}\n  - {shape: sphere, layers: [dissolve: "
                   "{pattern: ragged, progress: 0.5, up: false, emission_intensity: 0}" +
                       other_layer + "]}",
                   {"render.bounces=1", "render.samples=16"})
            .scene;
    };
    EXPECT_LT(mean_difference(picture(""), picture(", dissolve: {progress: 0, blend_texture: gold}")), 1e-4);
}

// The strip that glows is far narrower than a pixel, and what shows must follow how much of the pixel it covers.
TEST_F(Burn, AVeryBrightEdgeIsAntiAliased) {
    const Image image = render(wall_with("progress: 0.5, direction: [1, 0.05, 0], raggedness: 0, ramp_width: 0.008, "
                                         "veins: 0, emission_intensity: 500"),
                               {"render.view=srgb", "render.samples=256", "background=#000"})
                            .display;
    for (int y = 0; y < 32; ++y) EXPECT_NEAR(32 * mean(image, {0, y}, {32, y + 1}).r, 0.3, 0.1) << y;
}

TEST_F(Burn, LightsAFloorAsABruteForceSearchFinds) {
    const std::string scene =
        "camera: {position: [0, 0.01, 0.4], look_at: [0, 0, 0.4], ortho_height: 0.001}\nenvironment: '#000'\nobjects:\n"
        "  - {shape: plane, size: 4, material: " +
        matte_white +
        "}\n"
        "  - {shape: plane, size: 1, rotation: [90, 0, 0], position: [0, 0.5, 0], layers: [dissolve: {pattern: ragged, "
        "progress: 0.5, ramp_width: 0.1, emission_intensity: 4}]}";
    // Lambert's law over the emission pass of the wall.
    passes = {Pass::emission};
    const Image glow = pass_of(render(scene, {"camera={position: [0, 0.5, 5], look_at: [0, 0.5, 0], ortho_height: 1}"}),
                               Pass::emission);
    float expected = 0;
    for (int i = 0; i < 32 * 32; ++i) {
        const vec3 to_light = vec3((vec2(i % 32, 31 - i / 32) + 0.5f) / 32.0f - vec2(0.5f, 0), -0.4f);
        expected +=
            glow.pixels[i].r * to_light.y * -to_light.z / std::pow(glm::length(to_light), 4.0f) / (32 * 32 * pi);
    }
    EXPECT_GT(expected, 0.01);
    EXPECT_NEAR(mean(render(scene, {"render.bounces=1"}).scene).r / expected, 1, 0.02);
    EXPECT_NEAR(mean(render(scene, {"render.bounces=1", "objects.1.layers.0.dissolve.spill=3"}).scene).r / expected, 3,
                0.06);
}

TEST_F(Burn, EmbersLeaveTheFrontAlongTheDriftAndCloseALoop) {
    const std::string scene = wall_with(
        "progress: 0.5, up: false, raggedness: 0, embers: 300, ember_size: 0.01, turbulence: 0, noise_loop: 20, "
        "lifetime: 0.3, emission_intensity: 3");
    const std::vector<std::string> settings{"render.samples=8", "render.share_frames=false"};
    const auto pictures = render_frames(scene, {3, 4, 23}, settings);
    EXPECT_GT(mean(pictures[0].scene, {0, 0}, {32, 12}).r, 1e-3);
    EXPECT_EQ(mean(pictures[0].scene, {0, 22}, {32, 32}).r, 0);
    EXPECT_FALSE(pictures[0].scene.pixels == pictures[1].scene.pixels);
    EXPECT_TRUE(pictures[0].scene.pixels == render_frames(scene, {23}, settings)[0].scene.pixels);
    EXPECT_EQ(mean(render(scene, {"objects.0.layers.0.dissolve.drift=[0, -0.4, 0]"}).scene, {0, 0}, {32, 12}).r, 0);
}

TEST_F(Burn, SmokeDarkensAWhitePage) {
    const Image image =
        render(wall_with("progress: 0.5, up: false, raggedness: 0, smoke: 40"), {"background=#fff", "render.samples=8"})
            .display;
    EXPECT_LT(mean(image, {0, 0}, {32, 12}).b, 0.9);
}

TEST(LoopClock, ALifeKeepsItsBirthAndNumbersUntilTheNextBegins) {
    for (const int loop : {0, 1, 7, 75}) {
        const LoopClock clock(18.75f, loop);
        for (uint64_t slot = 0; slot < 40; ++slot) {
            for (int frame = -90; frame < 90; ++frame) {
                LoopClock::Life now = clock.life(3, slot, frame), next = clock.life(3, slot, frame + 1),
                                later = clock.life(3, slot, frame + loop);
                const float number = now.random.unit();
                ASSERT_TRUE(now.age >= 0 && now.age <= static_cast<float>(clock.lifetime()));
                ASSERT_TRUE(next.age == 0 || (next.birth == now.birth && next.random.unit() == number));
                ASSERT_TRUE(later.age == now.age && later.random.unit() == number);
            }
        }
    }
}

}  // namespace
}  // namespace hoarfrost::testing
