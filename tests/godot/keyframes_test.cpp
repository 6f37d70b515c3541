#include "godot/keyframes.h"

#include <cmath>

#include <gtest/gtest.h>

#include "core/random.h"
#include "godot/project_copy.h"
#include "scene/load.h"

namespace hoarfrost {
namespace {

const reading::Form& object_form() { return reading::scene_form().field("objects")->form().element(); }

std::vector<Guise> guises_over(int frames, const std::function<SceneData(int)>& keys_at) {
    std::vector<Span> spans;
    for (int frame = 1; frame <= frames; ++frame) spans.push_back({frame, frame, keys_at(frame)});
    return guises_of(spans, object_form(), frames);
}

// Returns the number of keys, having read them back as a scene does.
size_t keys_for(int frames, const std::function<vec3(int)>& position) {
    const SceneData keys = guises_over(frames,
                                       [&](int frame) {
                                           const vec3 at = position(frame);
                                           return SceneData{{"shape", "box"}, {"position", {at.x, at.y, at.z}}};
                                       })[0]
                               .keys;
    const Scene scene = parse_scene(to_yaml({{"objects", keys}}), "scene.yaml");
    for (int frame = 1; frame <= frames; ++frame)
        EXPECT_LT(max_component(glm::abs(scene.objects[0].position.at(frame) - position(frame))), 0.0011f) << frame;
    return keys["position"].contains("keys") ? keys["position"]["keys"].size() : 0;
}

TEST(Samples, BecomeFewKeysThatMeetThemAll) {
    const auto share = [](int frame) { return static_cast<float>(frame - 1) / 199; };
    EXPECT_EQ(keys_for(200, [](int) { return vec3(1, 2, 3); }), 0U);
    EXPECT_EQ(keys_for(200, [&](int frame) { return vec3(1, 2, 0) * share(frame); }), 2U);
    EXPECT_EQ(keys_for(200, [&](int frame) { return vec3(std::clamp(3 * share(frame) - 1, 0.0f, 1.0f)); }), 4U);
    EXPECT_EQ(keys_for(200, [](int frame) { return vec3(frame < 77 ? 0.0f : 1.0f); }), 2U);
    EXPECT_EQ(keys_for(200, [&](int frame) { return vec3(glm::smoothstep(0.0f, 1.0f, share(frame))); }), 2U);
    EXPECT_LE(keys_for(200, [&](int frame) { return vec3(0, std::cos(pi * share(frame)), 0); }), 6U);
    for (uint32_t seed = 0; seed < 20; ++seed) {
        keys_for(60, [&](int frame) {
            Random random(seed, frame / (1 + seed));
            return random.direction() * std::sin(0.1f * static_cast<float>(frame));
        });
    }
}

TEST(Samples, ThatKeysCannotJoinBecomeObjectsThatTakeTurns) {
    const std::vector<Guise> guises = guises_over(9, [](int frame) {
        return SceneData{{"mesh", frame / 3 == 1 ? "b.glb" : "a.glb"},
                         {"material", {{"uniforms", {{"on", frame > 7}, {"list", {{"fixed", {1, 2}}}}}}}}};
    });
    ASSERT_EQ(guises.size(), 2U);
    EXPECT_EQ(guises[0].visible.dump(), R"({"keys":{"1":true,"3":false,"6":true}})");
    EXPECT_EQ(guises[1].visible.dump(), R"({"keys":{"1":false,"3":true,"6":false}})");
    EXPECT_EQ(guises[0].keys["material"]["uniforms"].dump(), R"({"on":{"keys":{"1":false,"8":true}},"list":[1,2]})");
}

TEST(StandIns, TakeTheWholeReceiverOfACall) {
    const std::string to = "Engine.get_meta('hoarfrost').to";
    EXPECT_EQ(with_stand_ins("\tif a: $B/C.get_child(1 + i).multimesh.set_instance_color(i, c)\n"),
              "\tif a: " + to + "($B/C.get_child(1 + i).multimesh).set_instance_color(i, c)\n");
    EXPECT_EQ(with_stand_ins("var t := f(all[i].get_instance_transform(g(2)).origin)"),
              "var t := f((" + to + "(all[i]).get_instance_transform(g(2)) as Transform3D).origin)");
    EXPECT_EQ(with_stand_ins("\t$\"Tall grass-2\".multimesh.set_instance_color("),
              "\t" + to + "($\"Tall grass-2\".multimesh).set_instance_color(");
    EXPECT_EQ(with_stand_ins("func set_instance_color(c):\n\tsuper.set_instance_color(c)"),
              "func set_instance_color(c):\n\tsuper.set_instance_color(c)");
}

}  // namespace
}  // namespace hoarfrost
