// `import` against a stand-in for Godot. godot_test.cpp has the real one.

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

class Import : public Workshop {
protected:
    Import() {
        folder.write("game/project.godot", "config_version=5\n");
        for (const char* name : {"saves/.gdignore", "saves/slot", "big.png.import"})
            folder.write(Path("game") / name, "");
        folder.write("game/big.png", std::string(2'000'000, 'a'));
        folder.write("game/a.tscn", "[gd_scene format=3]\n");
    }

    // `playing` is shell code, which finds the request's folder as $work.
    void mock_godot(const std::string& playing, const std::string& version = "4.6.stable") const {
        mock("godot", "work=$3/..\ncase \"$*\" in\n--version) echo " + version +
                          ";;\n*--import) touch $3/new.uid; echo lost | tee $3/saves/slot $3/big.png;;\n*) " + playing +
                          ";;\nesac");
    }

    // Plays one frame of the model `name`.
    void mock_shot(const std::string& name) const {
        folder.write("samples",
                     R"({"frame": 1, "changed": {"1": {"kind": "object", "name": "Wedge", "keys": {"mesh": "models/)" +
                         name + R"(", "material": {"name": "Red", "standard": {}}}}}})" + "\n{\"end\": 1}\n");
        mock_godot("mkdir $work/files/models; cp wedge.obj $work/files/models/" + name +
                   "; cp samples $work/samples.jsonl");
    }

    Result import_with(const Words& options = {}) const {
        return run(
            program(joined({"import", "game/a.tscn", "-o", "shot"}, options), joined(on_path(), {"HOARFROST_GODOT="})));
    }
};

TEST_F(Import, NamesWhatIsWrongAndWritesNothing) {
    const Files project = files("game");
    EXPECT_TRUE(exits(import_with({"--godot", "bin/none"}), 2, "no program 'bin/none'"));
    mock_godot("true", "3.6.stable");
    EXPECT_TRUE(exits(import_with(), 2, "is Godot 3.6"));
    mock_godot("printf 'SCRIPT ERROR: Bad call.\\n   at: _ready (res://a.gd:7)\\n' >&2; sleep 600");
    EXPECT_TRUE(exits(import_with(), 2, "Bad call. (res://a.gd:7)"));
    mock_godot("sleep 600");
    EXPECT_TRUE(exits(import_with({"--timeout", "0.2"}), 2, "it hangs in Godot"));
    mock_godot("echo 'ERROR: Out of luck.' >&2; kill -SEGV $$");
    EXPECT_TRUE(exits(import_with(), 2, "Out of luck."));
    EXPECT_EQ(files("game"), project);
    folder.write("game/project.godot", "config_version=4\n");
    EXPECT_TRUE(exits(import_with(), 2, "Godot 3"));
    EXPECT_FALSE(has("shot"));
}

TEST_F(Import, AgainReplacesOnlyItsOwnUntouchedFiles) {
    mock_shot("a.obj");
    ASSERT_TRUE(exits(import_with(), 0));
    folder.write("shot/models/mine.obj", "");
    folder.write("shot/shot.yaml", "include: scene.yaml\nrender: {size: 8}\nset: {objects.Wedge.scale: 2}");
    const Files before = files("shot");
    mock_shot("mine.obj");
    EXPECT_TRUE(exits(import_with(), 2, "mine.obj is not from an import"));
    EXPECT_EQ(files("shot"), before);

    mock_shot("b.obj");
    ASSERT_TRUE(exits(import_with(), 0));
    EXPECT_TRUE(has("shot/models/b.obj") && has("shot/models/mine.obj") && !has("shot/models/a.obj"));
    EXPECT_EQ(files("shot").at("shot.yaml"), before.at("shot.yaml"));
    EXPECT_EQ(rendered({"render", "shot/shot.yaml"}), "1");

    folder.write("shot/scene.yaml", read_file(folder / "shot/scene.yaml") + "# Mine\n");
    EXPECT_TRUE(exits(import_with(), 2, "was edited"));
    EXPECT_TRUE(exits(import_with({"--force"}), 0));
}

}  // namespace
}  // namespace hoarfrost::testing
