// Reading users' shaders: their mistakes, their limits, and what a .tres file becomes.

#include <fmt/format.h>

#include "scene/limits.h"
#include "scene/reading/shader_tokens.h"
#include "scene/scene_test.h"
#include "support/original_shaders.h"

namespace hoarfrost::testing {
namespace {

class ShaderFile : public SceneTest {
protected:
    // From its second line on.
    void write(const std::string& code) const { folder.write("scenes/a.gdshader", "shader_type spatial;\n" + code); }
    static std::string fragment(const std::string& body) { return "void fragment() { " + body + " }"; }
    static std::string shaded(const std::string& keys = "") {
        return box("material: {shader: a.gdshader, " + keys + "}");
    }

    void expect_refused(const std::string& code, const std::string& words) const {
        write(code);
        expect_error(shaded(), words);
    }

    void write_material(const std::string& values) const {
        folder.write("scenes/m.tres",
                     "[gd_resource type=\"ShaderMaterial\"]\n[ext_resource path=\"a.gdshader\" id=1]\n[resource]\n"
                     "shader = ExtResource(1)\n" +
                         values);
    }

    std::string type_of(const std::string& entry) const {
        return std::string(read(layer(entry)).objects.at(0).layers.at(0)->type->section.id);
    }
};

std::string repeated(const std::string& text, size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

TEST_F(ShaderFile, MistakesPointAtTheUsersLineThroughIncludes) {
    folder.write("project.godot", "");
    folder.write("lib/b.gdshaderinc", "// A note\n#define GAIN 2.0\nfloat twice(float x) {\n  return GAIN * y;\n}");
    expect_refused("#include \"res://lib/b.gdshaderinc\"", "b.gdshaderinc:4:17: error: 'y' is not declared");
    expect_refused("\n#include \"c.gdshaderinc\"", "a.gdshader:3:10: error");
    expect_refused(fragment("ALBEDOO = vec3(1);"), "did you mean 'ALBEDO'?");
    expect_refused(fragment("\nALBEDO = vec3(1)\nALPHA = 0.5;"), "a.gdshader:4:1: error: this was not expected");
    expect_refused(fragment("\n\nALBEDO = UV;"), "a.gdshader:4:");
    expect_refused("void fragment() {\n", "a.gdshader:2:17: error: this bracket is never closed");
    expect_refused("#if 1\n", "a.gdshader:2:2: error: this has no #endif");
    expect_refused("uniform vec3 c : source_colour;", "did you mean 'source_color'?");
    expect_refused("render_mode unshade;", "did you mean 'unshaded'?");
    expect_refused("float f(float x) { return f(x); }" + fragment("ALPHA = f(1.0);"), "calls itself");
    folder.write("scenes/a.gdshader", "shader_type canvas_item;");
    expect_error(shaded(), "only spatial ones");
}

TEST_F(ShaderFile, WhatRaysCannotDrawIsRefusedWithItsLineAndReason) {
    const std::string light = "\nvoid light() { DIFFUSE_LIGHT += LIGHT_COLOR; }";
    expect_refused(light, "a.gdshader:3:6: error: 'light' sets how each lamp is drawn");
    expect_refused(light, "standard_lighting: true");
    EXPECT_EQ(errors(shaded("standard_lighting: true")), "");
    expect_refused("void vertex() {\nPOSITION = vec4(VERTEX, 1); }", "a.gdshader:3:1: error: 'POSITION' places");
    expect_refused("void vertex() { PROJECTION_MATRIX[0][0] = 1.0; }", "places vertices on the screen");
    expect_refused(fragment("DEPTH = 0.5;"), "depth buffer");
    expect_refused(fragment("ALBEDO = texture(SCREEN_TEXTURE, SCREEN_UV).rgb;"), "already on the screen");
    for (const char* mode : {"blend_mul", "blend_sub", "diffuse_toon", "depth_test_disabled", "wireframe"})
        expect_refused(fmt::format("render_mode {};", mode), fmt::format("a.gdshader:2:13: error: '{}'", mode));
    const std::string depth = "uniform sampler2D behind : hint_depth_texture;\n";
    expect_refused(depth + fragment("ALPHA = texture(behind, SCREEN_UV).r;"), "a.gdshader:3:35: error: 'behind' reads");
    EXPECT_EQ(errors(shaded("uniforms: {behind: '#fff'}")), "");
    write(depth + fragment("float unused = texture(behind, SCREEN_UV).r;"));
    EXPECT_EQ(errors(shaded()), "");
}

TEST_F(ShaderFile, WhatSwellsIsStoppedAtALimit) {
    std::string macros = "#define M0 1.0\n", calls = "float f0(float x) { return sin(x); }\n";
    for (int i = 1; i < 40; ++i) {
        macros += fmt::format("#define M{0} M{1} + M{1}\n", i, i - 1);
        calls += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}\n", i, i - 1);
    }
    for (size_t i = 0; i <= max_chain; ++i)
        folder.write(fmt::format("scenes/{}.gdshaderinc", i), fmt::format("#include \"{}.gdshaderinc\"", i + 1));
    for (const std::string& code :
         {macros + fragment("ALPHA = M39;"), calls + fragment("ALPHA = f39(UV.x);"),
          fragment("ALPHA = " + repeated("(", 5000) + "1.0" + repeated(")", 5000) + ";"),
          "#if " + repeated("(", 50000) + "\n#endif", std::string("#include \"0.gdshaderinc\""),
          std::string("uniform float many[100000000];"),
          std::string("uniform sampler2D many[1000];") + fragment("ALPHA = texture(many[9], UV).r;"),
          "uniform float " + repeated("a", 5000) + ";"}) {
        expect_refused(code, "limit");
    }
}

TEST_F(ShaderFile, UniformsTakeKeysAndSettingsAndWrongOnesAreNamed) {
    write("uniform float heat_level; uniform ivec2 cell; uniform vec3 tint : source_color;" +
          fragment("ALBEDO = tint * heat_level + float(cell.x);"));
    expect_same(shaded(), shaded("uniforms: {heat_level: 0.5}"), {"objects.0.material.uniforms.heatLevel=0.5"});
    expect_same(shaded("uniforms: {tint: '#f00'}"), shaded("uniforms: {tint: [1, 0, 0]}"));
    expect_error(shaded("uniforms: {heat_levle: 1}"), "did you mean 'heat_level'?");
    expect_error(shaded("uniforms: {heat_level: [1, 2]}"), "heat_level");
    expect_error(shaded("uniforms: {cell: [0.5, 1]}"), "whole");
    expect_error(shaded("roughness: 0.2"), "does nothing beside a 'shader'");
    const Scene keyed = read("frames: 1-9\n" + shaded("uniforms: {heat_level: {keys: {1: 0, 5: 1}}}"));
    EXPECT_NE(digest(keyed).at(1).weights, digest(keyed).at(5).weights);
}

TEST_F(ShaderFile, IsTheSameHoweverItWasSaved) {
    write(fragment("\n\tALBEDO = vec3(UV, 0);\n"));
    const std::string clean = canonical(read(shaded()));
    folder.write("scenes/a.gdshader",
                 "\xEF\xBB\xBF// caf\xC3\xA9\r\nshader_type spatial;\r\nvoid fragment()\r\n{\r\nALBEDO=vec3(UV,0);}");
    EXPECT_EQ(canonical(read(shaded())), clean);
    EXPECT_EQ(canonical(read(
                  box("material: {shader: {code: 'shader_type spatial; " + fragment("ALBEDO = vec3(UV, 0);") + "'}}"))),
              clean);
}

TEST_F(ShaderFile, AMaterialRunsItsOwnSourceWithItsSavedValues) {
    write("uniform float frost_amount; uniform float rim_only;" + fragment("ALPHA = frost_amount + rim_only;"));
    write_material("shader_parameter/frost_amount = 0.25\nshader_parameter/since_removed = 1");
    expect_same(layer("m.tres"), layer("{shader: a.gdshader, uniforms: {frost_amount: 0.25}}"));
    expect_same(layer("{shader: m.tres, uniforms: {rim_only: 0.5}}"),
                layer("{shader: a.gdshader, uniforms: {frost_amount: 0.25, rim_only: 0.5}}"));
    write_material("shader_parameter/frost_amount = 0.25");
    EXPECT_EQ(type_of("m.tres"), "shader");
    EXPECT_EQ(type_of("frost: m.tres"), "frost");
    remove(folder / "scenes/a.gdshader");
    EXPECT_EQ(type_of("m.tres"), "frost");
    expect_error(layer("shader: m.tres"), "a.gdshader");
    write_material("shader_parameter/heat = 0.25");
    expect_error(layer("m.tres"), "a.gdshader");
}

TEST_F(ShaderFile, AnUneditedOriginalStaysABuiltInLayer) {
    write_material("");
    for (const std::string name : {"frost", "dissolve"}) {
        std::string code = original_shader(name);
        if (code.empty()) GTEST_SKIP() << "it is not in " HOARFROST_ORIGINAL_SHADERS;
        folder.write("scenes/a.gdshader", "// Mine\n" + code + "\n\n");
        EXPECT_EQ(type_of("m.tres"), name)
            << std::hex << reading::hash_of_tokens(reading::shader_tokens({.text = code}));
        EXPECT_EQ(type_of("shader: m.tres"), "shader");
        folder.write("scenes/a.gdshader", code.insert(code.size() - 1, "EMISSION *= 2.0;"));
        EXPECT_EQ(type_of("m.tres"), "shader");
    }
}

TEST_F(ShaderFile, APresetsNameMeansTheMaterialBeforeItsShader) {
    folder.write("scenes/materials/lava.gdshader",
                 "shader_type spatial; uniform float heat;" + fragment("ALPHA = heat;"));
    expect_same(box("material: lava"), box("material: materials/lava.gdshader"));
    folder.write("scenes/materials/lava.yaml", "{shader: lava.gdshader, uniforms: {heat: 1}}");
    expect_same(box("material: lava"), box("material: materials/lava.yaml"));
}

TEST_F(ShaderFile, ATextureOfGodotsIsRefusedOnlyIfItIsRead) {
    folder.write("scenes/m.tres",
                 "[gd_resource type=\"ShaderMaterial\"]\n[ext_resource path=\"a.gdshader\" id=1]\n"
                 "[sub_resource type=\"ViewportTexture\" id=2]\n[resource]\nshader = ExtResource(1)\n"
                 "shader_parameter/noise = SubResource(2)");
    write("uniform sampler2D noise;");
    EXPECT_EQ(errors(layer("m.tres")), "");
    write("uniform sampler2D noise;" + fragment("ALPHA = texture(noise, UV).r;"));
    expect_error(layer("m.tres"), "only Godot can make this ViewportTexture");
    EXPECT_EQ(errors(layer("{preset: m.tres, uniforms: {noise: wood.png}}")), "");
}

TEST_F(ShaderFile, AVisualShaderThatRunsInACircleIsRefused) {
    folder.write("scenes/v.tres",
                 "[gd_resource type=\"VisualShader\"]\n[sub_resource type=\"VisualShaderNodeFloatFunc\" id=1]\n"
                 "[resource]\nnodes/fragment/2/node = SubResource(1)\n"
                 "nodes/fragment/connections = PackedInt32Array(2, 0, 2, 0, 2, 0, 0, 1)");
    expect_error(layer("v.tres"), "v.tres:2:1: error: the graph runs in a circle");
}

}  // namespace
}  // namespace hoarfrost::testing
