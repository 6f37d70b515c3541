#include <gmock/gmock.h>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

class ShaderOptions : public Workshop {
protected:
    ShaderOptions() {
        folder.write("lava.gdshader",
                     "shader_type spatial;\nuniform float heat : hint_range(-1.0, 3.0) = 1.0;\n"
                     "void fragment() { EMISSION = vec3(heat, 0, 0); }");
    }

    std::string scene_for(const Words& options) const {
        EXPECT_TRUE(
            exits(hoarfrost(turntable(joined({"wedge.obj", "--write-scene", "t.yaml", "--force"}, options))), 0));
        return read_file(folder / "t.yaml");
    }
};

TEST_F(ShaderOptions, AnimateRunsAUniformOverItsHintedOrGivenRange) {
    using ::testing::ContainsRegex;
    EXPECT_THAT(scene_for({"--material", "lava.gdshader", "--animate", "heat"}), ContainsRegex("heat:.*: 3,.*: -1,"));
    EXPECT_THAT(scene_for({"--layer", "lava.gdshader", "--animate", "heat=0.5..2"}),
                ContainsRegex("heat:.*: 2,.*: 0.5,"));
    EXPECT_TRUE(exits(hoarfrost(turntable({"wedge.obj", "--layer", "lava.gdshader", "--animate", "haet"})), 2,
                      "did you mean 'heat'?"));
}

TEST_F(ShaderOptions, AShaderAfterAnEffectIsNotTakenForAModel) {
    EXPECT_TRUE(
        exits(hoarfrost(turntable({"--frost", "lava.gdshader", "wedge.obj"})), 2, "write --frost=lava.gdshader"));
}

TEST_F(ShaderOptions, AUniformCanBeSwept) {
    EXPECT_TRUE(exits(hoarfrost({"preview", "shot.yaml", "--set", "objects.0.layers=[lava.gdshader]", "--sweep",
                                 "objects.0.layers.0.uniforms.heat=0,1,2", "-o", "sweep.png"}),
                      0));
    EXPECT_TRUE(has("sweep.png"));
}

}  // namespace
}  // namespace hoarfrost::testing
