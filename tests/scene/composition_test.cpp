#include "platform/installation.h"
#include "scene/scene_test.h"

namespace hoarfrost {
namespace {

using Presets = testing::SceneTest;
using Includes = testing::SceneTest;
using Settings = testing::SceneTest;
using Godot = testing::SceneTest;

TEST_F(Presets, AreFoundNearestFirstAndOverridden) {
    folder.write("materials/tin.yaml", "metallic: 1\nroughness: 0.1\ncolor_texture: ../scenes/wood.png\nior: 2");
    folder.write("scenes/materials/tin.yaml", "preset: tin\nroughness: 0.2");
    const Scene scene = read("materials: {tin: {preset: tin, specular: 0.3}}\n" +
                             box("material: {preset: tin, ior: null, color_texture: {scale: 2}}"));
    const MaterialSpec& tin = *scene.objects.at(0).material;
    EXPECT_EQ(tin.name, "tin");
    EXPECT_TRUE(tin.metallic.given);
    EXPECT_EQ(tin.roughness.at(1), 0.2f);
    EXPECT_EQ(tin.specular.at(1), 0.3f);
    EXPECT_FALSE(tin.ior.given);
    EXPECT_EQ(tin.color_texture->image, folder / "scenes/wood.png");
    EXPECT_EQ(tin.color_texture->scale.at(1), vec2(2));
    EXPECT_EQ(scene.sources.size(), 3U);
}

TEST_F(Presets, ServeLayersInEveryForm) {
    folder.write("materials/icy.yaml", "frost: {seed: 5, frost_amount: 0.3}");
    for (const char* form : {"icy", "preset: icy", "frost: icy", "frost: {preset: ../materials/icy.yaml}"}) {
        expect_same(layer(form), layer("frost: {seed: 5, frost_amount: 0.3}"));
    }
    expect_same(layer("frost: {preset: icy, progress: 1}"), layer("frost: {seed: 5, progress: 1}"));
    expect_error(layer("dissolve: icy"), "not a dissolve layer");
    expect_error(box("material: icy"), "is a frost layer");
    expect_error(layer("frost: icey"), "did you mean 'icy'");
    expect_error(layer("frots"), "did you mean 'frost'");
}

TEST_F(Presets, CannotBuildOnThemselves) {
    expect_error("materials: {a: b, b: a}", "builds on itself");
    expect_error("materials: {a: {layers: [dissolve: {blend_texture: a}]}}", "cannot carry a dissolve");
}

TEST_F(Presets, ThatAreBuiltInAllLoad) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "materials")) {
        if (entry.path().extension() != ".yaml") continue;
        const std::string name = entry.path().stem();
        EXPECT_TRUE(errors(layer(name)).empty() || errors(box("material: " + name)).empty())
            << errors(layer(name)) << "\n"
            << errors(box("material: " + name));
        ++count;
    }
    EXPECT_GT(count, 0);
}

TEST_F(Includes, AppendListsAndMergeMaps) {
    folder.write("set/floor.yaml", "objects: [plane]");
    folder.write("set/lamp.yaml", "include: floor.yaml\nlights: [sun]\nrender: {samples: 1, seed: 1}");
    folder.write("set/stage.yaml", R"(
include: floor.yaml
environment: ../scenes/sky.hdr
camera: {position: [0, 0, 1], fov: {keys: {1: 10, 2: 20}}}
render: {samples: 2, bounces: 2})");
    expect_same(R"(
include: [../set/lamp.yaml, ../set/stage.yaml]
objects: [box]
environment: {intensity: 2}
camera: {orbit: {}, FOV: {keys: {5: 30, 6: 40}}}
render: {bounces: 3})",
                R"(
objects: [plane, box]
lights: [sun]
environment: {image: sky.hdr, intensity: 2}
camera: {orbit: {}, fov: {keys: {5: 30, 6: 40}}}
render: {samples: 2, seed: 1, bounces: 3})");
}

TEST_F(Includes, ReportCyclesAndTheirOwnMistakes) {
    folder.write("scenes/shot.yaml", "include: other.yaml");
    folder.write("scenes/other.yaml", "include: shot.yaml\nfsp: 3");
    expect_error("include: other.yaml", "other.yaml:1:10: error: 'shot.yaml' includes itself");
    expect_error("include: other.yaml", "other.yaml:2:1: error");
}

TEST_F(Settings, ReachAnyValue) {
    expect_same("fps: 1", "fps: 1\nrender: {samples: 16}", {"Render.Samples=16"});
    expect_same(layer("frost"), layer("frost: {seed: 7}"), {"objects.0.layers.0.frost.seed=7"});
    expect_same(layer("frost: {frostAmount: 1}"), layer("frost: {progress: 0.5}"),
                {"objects[0].layers.frost.progress=0.5"});
    expect_same(box("name: a, scale: 2"), box("name: a, scale: [2, 3, 2], position: [0, 0, 1]"),
                {"objects.a.scale.1=3", "objects.a.position.2=1"});
    expect_same(box("scale: {keys: {1: 1, 2.5: 2}}"), box("scale: {keys: {1: 1, 2.5: 3}, ease: in}"),
                {"objects.0.scale.keys.2.5=3", "objects.0.scale.ease=in"});
    expect_same("environment: sky.hdr", "environment: {image: sky.hdr, intensity: 2}", {"environment.intensity=2"});
    expect_same("objects: [box]", "objects: [box, torus]\nbackground: '#123'", {"objects.1=torus", "background=#123"});
    expect_same("fps: 30", "fps: 25", {"fps=null"});
    expect_same("lights: [&a {type: sun}, *a]", "lights: [sun, {type: sun, intensity: 2}]", {"lights.1.intensity=2"});
    EXPECT_EQ(read("output: a.png", {"output.0.bit_depth=16"}).outputs.at(0).bit_depth, 16);
    EXPECT_EQ(read("fps: 1", {"output=a.png"}).outputs.at(0).path, std::filesystem::current_path() / "a.png");
}

TEST_F(Settings, ReachIntoOneUseOfAPresetAndIntoIncludes) {
    folder.write("materials/iced.yaml", "layers: [frost: {seed: 2, opacity: 0.5}]");
    folder.write("scenes/set.yaml", "objects: [{shape: box, material: iced}, {shape: box, material: iced}]");
    const Scene scene = read("include: set.yaml", {"objects.1.material.layers.0.frost.seed=9"});
    const auto frost = [&](int index) -> const Frost& {
        return as<Frost>(scene.objects.at(index).material->layers.at(0));
    };
    EXPECT_EQ(frost(0).seed.at(1), 2);
    EXPECT_EQ(frost(1).seed.at(1), 9);
    EXPECT_EQ(frost(1).opacity.at(1), 0.5f);
}

TEST_F(Settings, AreNamedInTheirErrors) {
    const std::vector<std::pair<std::string, std::string>> cases{{"render.sampels=4", "did you mean 'samples'"},
                                                                 {"render.samples=many", "whole number"},
                                                                 {"objects.3.scale=1", "no item 3"},
                                                                 {"fps", "KEY=VALUE"},
                                                                 {"fps=", "missing"},
                                                                 {"fps.x=1", "single value"},
                                                                 {"render.size=[1,", "not valid YAML"}};
    for (const auto& [setting, words] : cases) {
        expect_error("fps: 2\nobjects: [box]", "--set " + setting + ": error: ", {{setting}});
        expect_error("fps: 2\nobjects: [box]", words, {{setting}});
    }
}

TEST_F(Settings, CanBeSavedAsAScene) {
    folder.write("set/stage.yaml", "environment: '..\\scenes\\sky.hdr'\ncamera:\nlights:\n");
    const std::string yaml =
        "# A note\ninclude: ../set/stage.yaml\nmaterials:\nobjects:\n- shape: box\n  name: 'null'\n  layers:\n  - "
        "frost:\n";
    const std::vector<std::string> settings{
        "background=#123",
        "output=a b.####.png",
        "render.size.0=9",
        "objects.0.layers.0.frost.seed=3",
        "objects.0.layers.1.dissolve.blend_texture=" + std::filesystem::relative(folder / "scenes/wood.png").string(),
        "objects.0.layers.1.dissolve.blend_texture.scale=2"};
    const std::string saved = apply_settings(yaml, file(), settings);
    EXPECT_TRUE(saved.starts_with("# A note\n")) << saved;
    expect_same(yaml, saved, settings);
    EXPECT_EQ(read(saved).outputs.at(0).path, read(yaml, settings).outputs.at(0).path);
}

TEST_F(Settings, InAFileChangeWhatItIncludesByAnyObjectsName) {
    folder.write("set/stage.yaml",
                 "objects: [{name: room, children: [{name: crate, shape: box, layers: [frost]}]}]\n"
                 "lights: [{name: key}]\nset: {lights.key.intensity: 2, objects.crate.scale: 9}");
    const std::string own =
        "include: ../set/stage.yaml\nset:\n  objects.crate.scale: 3\n"
        "  objects.crate.layers.0.frost.seed: 4\n  objects.crate.material.color_texture: wood.png\n";
    const auto plain = [](const std::string& scale) {
        return "lights: [{name: key, intensity: 2}]\nobjects: [{name: room, children: [{name: crate, shape: box, "
               "material: {color_texture: wood.png}, layers: [frost: {seed: 4}], scale: " +
               scale + "}]}]";
    };
    expect_same(own, plain("3"));
    expect_same(own, plain("5"), {"objects.crate.scale=5"});
    expect_error("include: ../set/stage.yaml\nset:\n  objects.crat.scale: 3", "shot.yaml:3:11: error");
}

TEST_F(Godot, FourGivesAFrostLayer) {
    folder.write("scenes/ice.tres", R"tres([gd_resource type="ShaderMaterial" load_steps=2 format=3 uid="uid://b1"]

[sub_resource type="Shader" id="Shader_1"]
code = "shader_type spatial;
[resource] \" ; (
"

[resource]
render_priority = 0
shader = SubResource("Shader_1")
shader_parameter/frost_amount = 0.4
shader_parameter/seed = 3
shader_parameter/opacity = null
shader_parameter/film_color = Color(0.5, 0.25, 1, 1)
metadata/tags = Array[String](["a", &"b"])
metadata/more = {
"a": [1, 2]
}
)tres");
    const std::string rest = "seed: 3, film_color: [0.5, 0.25, 1], space: mesh}";
    expect_same(layer("frost: ice.tres"), layer("frost: {frost_amount: 0.4, " + rest));
    expect_same(layer("frost: {preset: ice.tres, progress: 1}"), layer("frost: {progress: 1, " + rest));
    expect_error(layer("dissolve: ice.tres"), "not a dissolve layer");
}

TEST_F(Godot, ThreeGivesADissolveWithTextures) {
    folder.write("project.godot", "");
    folder.write("fx/deep/burn.tres",
                 "[gd_resource type=\"ShaderMaterial\" load_steps=3 format=2]\r\n"
                 R"tres(
[ext_resource path="res://scenes/wood.png" type="Texture" id=2]
[sub_resource type="NoiseTexture" id=2]
seamless = true
[resource]
shader_param/up = false
shader_param/borderColor = Color( 1, 0, 0, 1 )
shader_param/blendUVScale = Vector2( 2, 3 )
shader_param/global_transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 )
shader_param/blendTexture = ExtResource( 2 )
shader_param/noiseTexture = SubResource( 2 )
)tres");
    ::testing::internal::CaptureStderr();
    expect_same(layer("../fx/deep/burn.tres"),
                layer("dissolve: {up: false, border_color: '#f00', blend_uv_scale: [2, 3], blend_texture: wood.png}"));
    EXPECT_NE(::testing::internal::GetCapturedStderr().find("built-in noise"), std::string::npos);
}

TEST_F(Godot, NextPassGivesALayerOverAMaterial) {
    folder.write("scenes/crate.tres", R"tres([gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Shader" path="res://frost_overlay.gdshader" id="1_a"]
[sub_resource type="ShaderMaterial" id="M"]
shader = ExtResource("1_a")
[resource]
next_pass = SubResource("M")
albedo_color = Color(1, 0, 0, 1)
)tres");
    expect_same(layer("frost: crate.tres"), layer("frost: {space: mesh}"));
    const MaterialSpec material = *read(box("material: crate.tres")).objects.at(0).material;
    EXPECT_EQ(material.color.at(1).rgb, vec3(1, 0, 0));
    EXPECT_EQ(material.layers.size(), 1U);
}

TEST_F(Godot, StandardAndOrmMaterialsKeepWhatGodotDraws) {
    const auto expect = [&](const std::string& type, const std::string& body, const std::string& keys) {
        folder.write("scenes/m.tres",
                     "[gd_resource type=\"" + type + "\"]\n[ext_resource path=\"wood.png\" id=1]\n[resource]\n" + body);
        folder.write("scenes/same/m.yaml",
                     "{color: '#fff', specular: 1, unlit: false, double_sided: false, " + keys + "}");
        expect_same(box("material: m.tres"), box("material: same/m.yaml"));
    };
    expect("StandardMaterial3D",
           "metallic = 1.0\nmetallic_texture = ExtResource(1)\nmetallic_texture_channel = 2\nuv1_scale = Vector3(2, 3, "
           "1)\n"
           "emission_enabled = true\nemission = Color(1, 0, 0, 1)\nemission_energy_multiplier = 4.0",
           "alpha_mode: opaque, roughness: 1, metallic: 1, emission: '#f00', emission_strength: 4, "
           "metallic_texture: {image: ../wood.png, channel: blue, scale: [2, 3], nearest: false}");
    expect("ORMMaterial3D", "orm_texture = ExtResource(1)\ntransparency = 2\ntexture_filter = 0",
           "alpha_mode: mask, alpha_cutoff: 0.5, metallic_roughness_texture: {image: ../wood.png, nearest: true}");
    expect("ORMMaterial3D", "orm_texture = ExtResource(1)\nuv1_triplanar = true\nuv1_triplanar_sharpness = 4.0",
           "alpha_mode: opaque, metallic_roughness_texture: {image: ../wood.png, nearest: false, projection: mesh, "
           "sharpness: 4}");
    expect("SpatialMaterial", "flags_transparent = true", "alpha_mode: blend, roughness: 1, metallic: 0");
    expect("StandardMaterial3D", "albedo_color = Color(1, 1, 1, 0.5)", "alpha_mode: opaque, roughness: 1, metallic: 0");
    EXPECT_FALSE(read(box("material: {preset: m.tres, opacity: 0.2}")).objects.at(0).material->alpha_mode);
    folder.write("scenes/LOUD.TRES", read_file(folder / "scenes/m.tres"));
    EXPECT_FALSE(read(box("material: {preset: LOUD.TRES, opacity: 0.2}")).objects.at(0).material->alpha_mode);
}

TEST_F(Godot, NoOtherShaderIsTakenForOurs) {
    folder.write("scenes/dissolve.gdshader", "shader_type spatial;\nuniform float burn;");
    for (const char* uniforms : {"", "shader_parameter/progress = 0.5", "shader_parameter/offset = 0.02"}) {
        folder.write("scenes/other.tres",
                     std::string("[gd_resource type=\"ShaderMaterial\"]\n[ext_resource path=\"dissolve.gdshader\" "
                                 "id=1]\n[resource]\nshader = ExtResource(1)\n") +
                         uniforms);
        EXPECT_EQ(read(layer("other.tres")).objects.at(0).layers.at(0)->type->section.id, std::string("shader"));
        expect_error(layer("dissolve: other.tres"), "not a dissolve layer");
    }
    folder.write("scenes/crate.tscn", "[gd_scene format=3]\n[node name=\"Crate\"]\n");
    expect_error(layer("frost: crate.tscn"), "save its material as a .tres");
}

TEST_F(Godot, MistakesPointIntoTheFile) {
    const auto expect = [&](const std::string& body, const std::string& words) {
        folder.write("scenes/bad.tres", "[gd_resource type=\"ShaderMaterial\"]\n" + body);
        expect_error(layer("dissolve: bad.tres"), words);
    };
    expect("[resource]\nshader_param/waveFrequency = 0.0", "bad.tres:3:1: error: the dissolve divides");
    expect("[resource]\nshader_param/borderColor = Color(1, 0", "ends too soon");
    expect("[resource]\nshader_param/blendTexture = ExtResource(9)", "no such resource");
    expect("[ext_resource path=\"A.TRES\" id=1]\n[resource]\nshader_param/blendTexture = ExtResource(1)",
           "save it as an image");
    expect("[resource]\nshader_param/blendTexture = SubResource(1)", "save it as an image");
    EXPECT_EQ(errors(layer("dissolve: {preset: bad.tres, blend_texture: '#fff'}")), "");
    expect(
        "[sub_resource type=\"ShaderMaterial\" id=1]\nnext_pass = SubResource(1)\n[resource]\nnext_pass = "
        "SubResource(1)",
        "limit");
    expect("", "no [resource]");
}

}  // namespace
}  // namespace hoarfrost
