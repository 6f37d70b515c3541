#include <algorithm>
#include <cmath>

#include "core/property.h"
#include "scene/scene_test.h"

namespace hoarfrost {
namespace {

using testing::expect_property;

class Keyframes : public testing::SceneTest {
protected:
    Animated<float> track(const std::string& text) const {
        return read("render: {exposure: " + text + "}").render.exposure;
    }
};

Animated<float> any_track(Repeat repeat) {
    const auto share = [] { return static_cast<float>(*rc::gen::inRange(0, 101)) / 100; };
    Animated<float> track{.repeat = repeat};
    double frame = *rc::gen::inRange(-50, 50);
    for (int count = *rc::gen::inRange(2, 7); count > 0; --count) {
        track.keys.push_back({frame, 20 * share() - 10, {{share(), share(), share(), share()}, share() > 0.8f}});
        frame += *rc::gen::inRange(1, 80) / 4.0;
    }
    return track;
}

TEST_F(Keyframes, AreLinearBetweenKeysAndHoldOutside) {
    const auto exposure = track("{keys: {10: 4, -2.5: -1}}");
    EXPECT_TRUE(exposure.given);
    EXPECT_FLOAT_EQ(exposure.at(5), 2);
    EXPECT_EQ(exposure.at(-100), -1);
    EXPECT_EQ(exposure.at(100), 4);
}

TEST_F(Keyframes, EaseAsCssDoes) {
    // With x handles at thirds the curve's time is its parameter, which leaves a polynomial.
    EXPECT_NEAR(track("{keys: {0: 0, 10: 1}, ease: [0.3333333, 0, 0.6666667, 1]}").at(2), 3 * 0.04 - 2 * 0.008, 1e-6);
    EXPECT_NEAR(track("{keys: {0: 0, 10: 1}, ease: in}").at(5), 0.3153, 1e-3);
    EXPECT_NEAR(track("{keys: {0: 0, 10: 1}, ease: out}").at(5), 0.6847, 1e-3);
    EXPECT_NEAR(track("{keys: {0: 0, 10: 1}, ease: in-out}").at(5), 0.5, 1e-6);
    const auto mixed = track("{keys: {0: {value: 0, ease: linear}, 10: 1, 20: 5}, ease: step}");
    EXPECT_EQ(mixed.at(5), 0.5f);
    EXPECT_EQ(mixed.at(19.9), 1);
    EXPECT_EQ(mixed.at(20), 5);
}

TEST_F(Keyframes, BlendColoursInLinearLight) {
    EXPECT_EQ(read("background: {keys: {0: '#000', 2: '#fff'}}").background.top.at(1).rgb, vec3(0.5f));
}

TEST_F(Keyframes, MeetTheirKeysAndStayBetweenThem) {
    expect_property([] {
        const auto track = any_track(Repeat::hold);
        for (size_t i = 0; i + 1 < track.keys.size(); ++i) {
            const auto& from = track.keys[i];
            const auto& to = track.keys[i + 1];
            RC_ASSERT(track.at(from.frame) == from.value && track.at(to.frame) == to.value);
            const float between = track.at(std::lerp(from.frame, to.frame, *rc::gen::inRange(0, 100) / 100.0));
            RC_ASSERT(std::abs(between - std::clamp(between, std::min(from.value, to.value),
                                                    std::max(from.value, to.value))) < 1e-5f);
        }
    });
}

TEST_F(Keyframes, RepeatExactly) {
    expect_property([] {
        auto track = any_track(Repeat::hold);
        const double first = track.keys.front().frame;
        const double span = track.keys.back().frame - first;
        const double offset = span * *rc::gen::inRange(0, 64) / 64;
        const int turns = *rc::gen::inRange(-5, 6);
        const float expected = track.at(first + offset);
        track.repeat = Repeat::loop;
        RC_ASSERT(track.at(first + turns * span + offset) == expected);
        track.repeat = Repeat::ping_pong;
        RC_ASSERT(track.at(first + 2 * turns * span + offset) == expected);
        RC_ASSERT(track.at(first + 2 * turns * span - offset) == expected);
    });
}

TEST_F(Keyframes, ChangeOnlyTheirOwnDigest) {
    const Scene scene = read(R"(
render: {bloom: {keys: {20: 0, 30: 1}}}
objects:
  - shape: box
    position: {keys: {10: [0, 0, 0], 20: [1, 0, 0]}}
    material: {layers: [dissolve: {blend_texture: {layers: [frost: {progress: {keys: {0: 0, 10: 1}}}]}}]}
)");
    const auto changes = [&](double frame) {
        const FrameDigest a = digest(scene).at(frame);
        const FrameDigest b = digest(scene).at(frame + 1);
        return std::vector{a.weights != b.weights, a.paths != b.paths, a.post != b.post};
    };
    EXPECT_EQ(changes(5), (std::vector{true, false, false}));
    EXPECT_EQ(changes(15), (std::vector{false, true, false}));
    EXPECT_EQ(changes(25), (std::vector{false, false, true}));
    EXPECT_EQ(changes(35), (std::vector{false, false, false}));
}

TEST_F(Keyframes, GiveEqualDigestsOnTheWayBack) {
    const Scene scene = read(layer("frost: {progress: {keys: {1: 0.1, 38.5: 0.9}, ease: in, repeat: ping_pong}}"));
    for (int frame = 2; frame < 38; ++frame) {
        EXPECT_EQ(digest(scene).at(frame).weights, digest(scene).at(77 - frame).weights);
        EXPECT_NE(digest(scene).at(frame).weights, digest(scene).at(frame - 1).weights);
    }
}

TEST(Integral, MatchesAFineSumAndStandsStillAtZero) {
    Animated<float> track{.keys = {{1, 2, {}}, {5, -1, {.step = true}}, {8, 3, {{0.42f, 0, 0.58f, 1}}}, {12, 0, {}}}};
    EXPECT_EQ(integral(track, 0, 200), integral(track, 0, 1501));
    for (const Repeat repeat : {Repeat::hold, Repeat::loop, Repeat::ping_pong}) {
        track.repeat = repeat;
        double sum = 0;
        for (int step = 0; step < 4500; ++step) sum += track.at(-15 + (step + 0.5) / 100) / 100;
        EXPECT_NEAR(integral(track, -15, 30), sum, 0.01);
    }
}

}  // namespace
}  // namespace hoarfrost
