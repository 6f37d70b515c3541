// Imports held against Movie Maker's frames. scripts/test-godot.sh installs what they need and runs them.

#include <cmath>
#include <cstdlib>

#include <gmock/gmock.h>

#include "cli/workshop.h"
#include "support/original_shaders.h"

namespace hoarfrost::testing {
namespace {

using ::testing::HasSubstr;

constexpr size_t shot_frames = 20;

class WithGodot : public Workshop {
protected:
    void SetUp() override {
        const char* project = std::getenv("HOARFROST_TEST_PROJECT");  // NOLINT(concurrency-mt-unsafe)
        if (project == nullptr) GTEST_SKIP() << "scripts/test-godot.sh runs it";
        copy(Path(project), folder / "game", std::filesystem::copy_options::recursive);
    }

    Result godot(const Words& arguments) const {
        return run(joined(
            {"HOME=" + folder.path().string(), "xvfb-run", "-a", "godot", "--audio-driver", "Dummy", "--path", "game"},
            arguments));
    }

    // In linear light, with every 4x4 pixels as one.
    std::vector<double> light_in(const std::string& pattern) const {
        const std::string bytes =
            run({"ffmpeg", "-v", "error", "-i", pattern, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"}).out;
        constexpr size_t width = 240;
        std::vector<double> light(bytes.size() / 16);
        for (size_t i = 0; i < bytes.size(); ++i) {
            const size_t x = i / 3 % width, y = i / 3 / width;
            light[(y / 4 * (width / 4) + x / 4) * 3 + i % 3] +=
                std::pow(static_cast<uint8_t>(bytes[i]) / 255.0, 2.2) / 16;
        }
        return light;
    }

    // Returns the scene file.
    std::string expect_frames_within(const std::string& name, double share) const {
        const Files project = files("game");
        EXPECT_TRUE(exits(hoarfrost({"import", "game/" + name + ".tscn", "-o", "shot"}), 0));
        EXPECT_EQ(files("game"), project);
        create_directory(folder / "movie");
        godot({"--write-movie", folder / "movie/f.png", "--fixed-fps", "25", "--quit-after", "20", name + ".tscn"});
        remove_all(folder / "game");
        rendered({"render", "shot/shot.yaml", "-o", "ours/##.png", "--set", "render.samples=16", "--set",
                  "render.denoise=false"});
        const std::vector<double> ours = light_in("ours/%02d.png"), theirs = light_in("movie/f%08d.png");
        EXPECT_EQ(ours.size(), shot_frames * 60 * 40 * 3);
        EXPECT_EQ(theirs.size(), ours.size());
        const size_t each = std::min(ours.size(), theirs.size()) / shot_frames;
        for (size_t frame = 0; frame < shot_frames; ++frame) {
            double error = 0, sum = 1;
            for (size_t i = frame * each; i < (frame + 1) * each; ++i)
                error += std::abs(ours[i] - theirs[i]), sum += theirs[i];
            EXPECT_LT(error / sum, share) << "frame " << frame + 1;
        }
        return read_file(folder / "shot/scene.yaml");
    }

    void expect_built_in_frost(const std::string& name) const {
        if (original_shader("frost").empty()) GTEST_SKIP() << "it is not in " HOARFROST_ORIGINAL_SHADERS;
        folder.write("game/frost.gdshader", original_shader("frost"));
        EXPECT_THAT(expect_frames_within(name, 0.05), HasSubstr("- frost:"));
    }
};

TEST_F(WithGodot, KeysMoveNodesUniformsTheCameraAndTheExposure) { expect_frames_within("keyed", 0.05); }
TEST_F(WithGodot, MeshesOfEveryOriginComeAlong) { expect_frames_within("meshes", 0.05); }
TEST_F(WithGodot, ScriptsMoveSpawnAndSwapThings) { expect_frames_within("scripted", 0.05); }
TEST_F(WithGodot, LampsAndTheSkyLightAlike) { expect_frames_within("lit", 0.05); }
TEST_F(WithGodot, FrostGrowsUnderAnAnimationPlayer) { expect_built_in_frost("frost"); }
TEST_F(WithGodot, FrostGrowsUnderATween) { expect_built_in_frost("tweened_frost"); }

TEST_F(WithGodot, WhatCannotComeAlongIsListedByNode) {
    const Words command{"import", "game/unsupported.tscn", "-o", "shot", "-f", "1"};
    const Result refused = hoarfrost(command);
    for (const char* line :
         {"Sparks: particles", "Stain: a decal", "Hud: 2D", "fog", "Lens.gdshader:3:", "Toon.gdshader:2:"})
        EXPECT_TRUE(exits(refused, 2, line));
    EXPECT_FALSE(has("shot"));
    EXPECT_TRUE(exits(hoarfrost(joined(command, {"--skip-unsupported"})), 0, "left out unsupported/Sparks"));
    EXPECT_THAT(read_file(folder / "shot/scene.yaml"),
                ::testing::AllOf(HasSubstr("standard_lighting"), ::testing::Not(HasSubstr("Lens.gdshader"))));
}

TEST_F(WithGodot, AScriptThatFailsOrHangsIsNamed) {
    const auto with_script = [&](const std::string& line) {
        folder.write("game/freezing.gd", "extends Node3D\nfunc _process(_delta):\n\t" + line);
        return hoarfrost({"import", "game/tweened_frost.tscn", "-o", "shot", "--timeout", "5"});
    };
    EXPECT_TRUE(exits(with_script("get_node_or_null('none').hide()"), 2, "res://freezing.gd:3"));
    EXPECT_TRUE(exits(with_script("while true: pass"), 2, "hangs"));
    EXPECT_FALSE(has("shot"));
}

TEST_F(WithGodot, AShotLastsThroughAPauseAndEndsWhenItsSceneQuits) {
    const auto frames_with = [&](const std::string& ending) {
        folder.write("game/freezing.gd",
                     "extends Node3D\nfunc _ready():\n\tawait get_tree().create_timer(0.1).timeout\n"
                     "\tawait create_tween().tween_property($Crate, 'position:x', 1, 0.2).finished\n"
                     "\tawait get_tree().create_timer(1).timeout\n\t" +
                         ending);
        EXPECT_TRUE(exits(hoarfrost({"import", "game/tweened_frost.tscn", "-o", "shot"}), 0));
        const std::string scene = read_file(folder / "shot/scene.yaml");
        return std::stoi(scene.substr(scene.find("frames: \"1-") + 11));
    };
    EXPECT_NEAR(frames_with("create_tween().tween_property($Crate, 'position:x', 0, 0.4)"), 25 * 1.7, 2);
    EXPECT_NEAR(frames_with("get_tree().quit()"), 25 * 1.3, 2);
}

TEST_F(WithGodot, NoiseIsBakedWithoutScriptsAndAsAnImportBakesIt) {
    const auto drawn = [&](const std::string& material, const std::string& program_name) {
        folder.write(
            "wall.yaml",
            "camera: {position: [0, 2, 0.01], look_at: [0, 0, 0]}\nobjects: [{shape: plane, size: 2, material: " +
                material + "}]");
        return run(program({"render", "wall.yaml", "--set", "render={size: [240, 160], samples: 4, denoise: false}",
                            "-o", "wall.png", "--force"},
                           {"HOARFROST_GODOT=" + program_name}));
    };
    ASSERT_TRUE(exits(hoarfrost({"import", "game/noisy.tres", "-o", "farm"}), 0));
    ASSERT_TRUE(exits(drawn("farm/noisy.yaml", "none"), 0));
    const std::vector<double> imported = light_in("wall.png");

    folder.write("game/spy.gd", "@tool\nextends FastNoiseLite\nfunc _init():\n\tFileAccess.open('" +
                                    (folder / "ran").string() + "', FileAccess.WRITE)");
    std::string text = read_file(folder / "game/noisy.tres");
    text.insert(text.find("seed = "), "script = ExtResource(\"spy\")\n");
    text.insert(text.find("[sub_resource"), "[ext_resource type=\"Script\" path=\"res://spy.gd\" id=\"spy\"]\n");
    folder.write("game/noisy.tres", text);
    EXPECT_TRUE(exits(drawn("game/noisy.tres", "none"), 2, "hoarfrost import"));
    ASSERT_TRUE(exits(drawn("game/noisy.tres", "godot"), 0));
    EXPECT_THAT(light_in("wall.png"), ::testing::Pointwise(::testing::DoubleNear(0.03), imported));
    EXPECT_FALSE(has("ran"));
}

TEST_F(WithGodot, TheAddOnRendersTheOpenScene) {
    create_directory(folder / "game/addons");
    copy(Path(HOARFROST_SOURCE_DIR "/godot/addons"), folder / "game/addons", std::filesystem::copy_options::recursive);
    folder.write("game/addons/hoarfrost/plugin.cfg",
                 "[plugin]\nname=\"a\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"clicking.gd\"");
    folder.write("game/addons/hoarfrost/clicking.gd", R"(@tool
extends "plugin.gd"
func _ready() -> void:
	if "--import" in OS.get_cmdline_args() or not OS.get_cmdline_user_args():
		return
	EditorInterface.get_editor_settings().set_setting(PROGRAM_SETTING, OS.get_cmdline_user_args()[0])
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	await render_open_scene()
	get_tree().quit()
)");
    folder.write("game/project.godot",
                 read_file(folder / "game/project.godot") +
                     "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/hoarfrost/plugin.cfg\")\n");
    folder.write("game/hoarfrost/keyed/shot.yaml", "include: scene.yaml\nrender: {size: 16, samples: 1}");
    const Result editor = godot({"--headless", "--editor", "keyed.tscn", "--", HOARFROST_PROGRAM});
    EXPECT_EQ(probe("game/hoarfrost/keyed/out/shot.gif"), "16,16,20") << editor.out << editor.err;
}

}  // namespace
}  // namespace hoarfrost::testing
