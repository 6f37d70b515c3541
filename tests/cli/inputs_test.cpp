// Models and presets as users name them.

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

using Inputs = Workshop;

TEST_F(Inputs, AModelThatOverflowsItsReaderIsNamedByEveryCommand) {
    std::string opened, closed;
    for (int i = 0; i < 200'000; ++i) opened += "<node>", closed += "</node>";
    folder.write("deep.dae",
                 R"(<?xml version="1.0"?><COLLADA version="1.4.1"><library_visual_scenes><visual_scene id="s">)" +
                     opened + closed + "</visual_scene></library_visual_scenes></COLLADA>");
    folder.write("deep.yaml", "objects: [deep.dae]\noutput: deep.png");
    for (const Words& command : {turntable({"deep.dae"}),
                                 {"render", "deep.yaml"},
                                 {"check", "deep.yaml"},
                                 {"verify", "deep.yaml"},
                                 {"preview", "deep.yaml"}}) {
        EXPECT_TRUE(exits(hoarfrost(command), 2, "deep.dae")) << command[0];
    }
}

TEST_F(Inputs, APresetAfterASpaceOrOfAnotherKindGetsTheRightHint) {
    EXPECT_TRUE(exits(hoarfrost(turntable({"wedge.obj", "--frost", "rime"})), 2, "write --frost=rime"));
    const Result unknown = hoarfrost(turntable({"--dissolve", "wedge.obj", "--frost=ice"}));
    EXPECT_TRUE(exits(unknown, 2, "hoar"));
    EXPECT_EQ(unknown.err.find("gold"), std::string::npos);
}

TEST_F(Inputs, GodotsPathsStartAtTheProject) {
    folder.write("project.godot", "");
    folder.write("looks/cold.yaml", "frost: {frost_scale: 3}");
    EXPECT_TRUE(exits(hoarfrost(turntable({"-C", "looks", "res://wedge.obj", "--frost=res://looks/cold.yaml", "--set",
                                           "objects.0.material={color_texture: 'res://paint.ppm'}", "-o", "a.png"})),
                      0));
    EXPECT_TRUE(has("looks/a.png"));
}

TEST_F(Inputs, AModelsWarningIsGivenOnce) {
    folder.write("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl oak\nf 1 2 3\n");
    const std::string said = hoarfrost(turntable({"bare.obj", "-o", "a.png"})).err;
    EXPECT_NE(said.find("'oak'"), std::string::npos);
    EXPECT_EQ(said.find("'oak'"), said.rfind("'oak'"));
}

}  // namespace
}  // namespace hoarfrost::testing
