// The manual's recipes for sellers, run as they are printed but tiny, and what a seller can get wrong in them.

#include <regex>

#include <fmt/format.h>

#include "cli/workshop.h"
#include "platform/files.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

class Recipes : public Workshop {
protected:
    Recipes() {
        GltfBuilder knight;
        for (const char* name : {"chest", "1H_Sword", "2H_Sword", "1H_Sword_Offhand", "Round_Shield"}) {
            knight.add_quad();
            knight.json["nodes"].back().update(
                {{"name", name}, {"translation", {0, 0.3 * knight.json["nodes"].size(), 0}}});
        }
        knight.add_clip("Idle", 0, "scale", {0, 0.2f}, {1, 1, 1, 2, 1, 1});
        knight.add_clip("Hit_A", 0, "scale", {0, 0.4f}, {1, 1, 1, 1, 2, 1});
        folder.write("knight.glb", knight.glb());
        folder.write("pack/obj/crate.obj", "not read, since there is a better format");
        folder.write("pack/gltf/crate.gltf.glb", knight.glb());
        folder.write("pack/obj/wedge.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
        run({"ffmpeg", "-i", "paint.ppm", "logo.png"});
    }

    const Words tiny{"--size", "48x40", "--quality", "draft"};
};

TEST_F(Recipes, AllRunAsPrinted) {
    const std::string manual = read_file(HOARFROST_SOURCE_DIR "/docs/recipes.md");
    const auto each = [&](const char* pattern, const auto& visit) {
        const std::regex expression(pattern);
        std::for_each(std::sregex_iterator(manual.begin(), manual.end(), expression), {}, visit);
    };
    each("```yaml\n# (\\S+)\n([^`]*)", [&](const std::smatch& scene) { folder.write(scene[1].str(), scene[2].str()); });
    each("\nhoarfrost (\\w+) (.*)", [&](const std::smatch& command) {
        std::string line = "\"$0\" " + command[1].str() + " " + command[2].str();
        if (command[1] != "inspect")
            line += " --set render.size=[32,24] --set render.samples=2 --set render.denoise=false";
        if (command[1] == "render") line += " --set frames=1,21,45,80";
        if (command[1] == "turntable" && !line.contains("--sheet")) line += " --frames 2";
        EXPECT_TRUE(exits(run({"sh", "-fc", line, program({}).back()}), 0)) << line;
    });
    for (const char* file : {"cover.gif", "overview.png", "index.png", "thumbnails/crate.png", "thumbnails/wedge.png",
                             "clay.png", "wireframe.png"}) {
        EXPECT_TRUE(has(file)) << file;
    }
    EXPECT_EQ(probe("reel.mp4"), "32,24,4");
    EXPECT_EQ(probe("hit.mp4"), "32,24,4");
    EXPECT_EQ(probe("variants.gif").substr(0, 5), "32,24");
    EXPECT_EQ(
        run({"ffprobe", "-v", "error", "-show_entries", "stream=profile,pix_fmt", "-of", "csv=p=0", "trailer.mov"})
            .out.substr(0, 12),
        "4444,yuva444");

    // The clip lasts five frames.
    const auto atlas = nlohmann::json::parse(read_file(folder / "idle.json"));
    EXPECT_EQ(probe("idle.png"), "96,48,1");
    EXPECT_EQ(atlas["meta"]["image"], "idle.png");
    EXPECT_EQ(atlas["frames"].size(), 5U);
    EXPECT_EQ(atlas["frames"][4]["frame"], nlohmann::json({{"x", 32}, {"y", 24}, {"w", 32}, {"h", 24}}));
    EXPECT_EQ(atlas["frames"][4]["duration"], 40);
}

TEST_F(Recipes, AnotherTitleTracesNothingAndGivesTheBytesOfAFreshRun) {
    for (const std::string name : {"a.png", "a.jpg", "a.gif"}) {
        const auto make = [&](const char* title, const std::string& place) {
            return rendered(turntable({"knight.glb", "--title", title, "-o", place + name}));
        };
        make("One", "out/");
        const std::string first = read_file(folder / "out" / name);
        EXPECT_EQ(make("A much longer: {title}", "out/"), "") << name;
        const std::string second = read_file(folder / "out" / name);
        EXPECT_NE(first, second);
        remove_all(folder / "out");
        EXPECT_NE(make("A much longer: {title}", "out/"), "");
        EXPECT_EQ(read_file(folder / "out" / name), second);
        remove_all(folder / "out/a.frames");
        EXPECT_EQ(make("A much longer: {title}", "out/"), "") << name;
        remove_all(folder / "out");
    }
}

TEST_F(Recipes, MistakesAreNamedBeforeAnythingIsWritten) {
    create_directory(folder / "empty");
    const auto refused = [&](const Words& arguments, const char* message) {
        EXPECT_TRUE(exits(hoarfrost(turntable(arguments)), 2, message));
        EXPECT_FALSE(has("out"));
    };
    refused({"knight.glb", "--hide", "Round_Sheild"}, "did you mean 'Round_Shield'?");
    refused({"pack", "--reel", "--hide", "*2H_Swrod"}, "did you mean '2H_Sword'?");
    refused({"knight.glb", "--frost", "--set", "objects.0.layers.0.frost.origin=chets"}, "did you mean 'chest'?");
    refused({"knight.glb", "--title", "霜"}, "U+971C");
    refused({"knight.glb", "--title", "x", "--set", "overlays.0.font=logo.png"}, "is not a TrueType");
    refused({"knight.glb", "--title", "x", "--set", "overlays.0.font=none.ttf"}, "none.ttf");
    refused({"empty"}, "holds no model");
}

TEST_F(Recipes, ASheetKeepsAUsersPictureAndABadModelIsSkipped) {
    const Files before = files(".");
    EXPECT_TRUE(exits(hoarfrost(turntable({"knight.glb", "--sheet", "-o", "logo.json"})), 2,
                      "logo.png was not written by hoarfrost"));
    EXPECT_EQ(files("."), before);
    folder.write("pack/broken.glb", "glTF");
    EXPECT_TRUE(exits(hoarfrost(joined({"catalog", "pack"}, tiny)), 2, "1 of 3 models failed: pack/broken.glb"));
    EXPECT_EQ(probe("out/pack.png"), "48,40,1");
}

TEST_F(Recipes, AModelGivenAsAGodotPathIsNotTakenForAFolder) {
    folder.write("project.godot", "");
    EXPECT_TRUE(exits(hoarfrost(joined({"catalog", "res://wedge.obj"}, tiny)), 0));
    EXPECT_TRUE(has("out/catalog.png"));
}

TEST_F(Recipes, InspectCountsWhatIsThere) {
    const auto models = nlohmann::json::parse(hoarfrost({"inspect", "pack", "--json"}).out);
    ASSERT_EQ(models.size(), 2U);
    EXPECT_EQ(models[0]["name"], "crate");
    EXPECT_EQ(models[0]["triangles"], 10);
    EXPECT_EQ(models[0]["nodes"][4]["name"], "Round_Shield");
    EXPECT_NEAR(models[0]["size"][1].get<float>(), 2.2, 1e-5);
    EXPECT_NEAR(models[0]["clips"][1]["seconds"].get<float>(), 0.4, 1e-5);
    EXPECT_EQ(models[1]["triangles"], 2);
}

}  // namespace
}  // namespace hoarfrost::testing
