#include <regex>

#include "cli/workshop.h"
#include "core/frames.h"

namespace hoarfrost::testing {
namespace {

using Fingerprints = Workshop;

TEST_F(Fingerprints, AddingRenamingOrReorderingMoviesTracesNothing) {
    EXPECT_EQ(rendered({"render", "shot.yaml"}), "1-6");
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "out/a.gif", "-o", "out/b.gif"}), "");
    for (int frame = 1; frame <= 6; ++frame) remove(folder / frame_path("out/shot.####.png", frame));
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "out/b.gif", "-o", "out/a.gif"}), "");
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "site/c.gif", "-o", "site/#.png"}), "");
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "fresh/c.gif", "-o", "fresh/#.png", "--force"}), "1-6");
    EXPECT_EQ(files("site"), files("fresh"));
}

TEST_F(Fingerprints, AMovieKeepsOneSetOfFramesAndLeavesAnothersAlone) {
    const Words small{"render", "shot.yaml", "-o", "a.gif", "--set", "render.size=8", "--set", "frames=1-3"};
    rendered({"render", "shot.yaml", "-o", "a.gif"});
    rendered(small);
    EXPECT_EQ(files("a.frames").size(), 3U);
    rendered({"render", "shot.yaml", "-o", "a.apng"});
    EXPECT_EQ(files("a.frames").size(), 9U);
    remove(folder / "a.gif");
    EXPECT_EQ(rendered(small), "");
}

TEST_F(Fingerprints, EncodeJoinsOnlyOneShotsFramesAndOtherPrograms) {
    rendered({"render", "shot.yaml"});
    // Another key is the same shot.
    EXPECT_EQ(rendered({"render", "shot.yaml", "-f", "2", "--set",
                        "objects.0.layers.0.frost.progress={keys: {1: 0, 40: 1}}"}),
              "2");
    ASSERT_TRUE(
        exits(run({"ffmpeg", "-f", "lavfi", "-i", "color=red:32x24", "-frames:v", "1", "out/shot.0007.png"}), 0));
    const Words encode{"encode", "out/shot.####.png", "-o", "a.gif"};
    EXPECT_TRUE(exits(hoarfrost(encode), 0));
    rendered({"render", "shot.yaml", "-f", "1-4", "--set", "objects.0.material.color='#00ff00'"});
    EXPECT_TRUE(exits(hoarfrost(joined(encode, {"--force"})), 2, "\n  frames 1-4\n  frames 5-6\n"));
    EXPECT_TRUE(exits(hoarfrost(joined(encode, {"-f", "1-4"})), 0));
}

TEST_F(Fingerprints, NamesCountOnlyWhereCryptomatteShowsThem) {
    const Words job{"render", "shot.yaml", "-f", "1", "--set", "output=[{path: a.exr, passes: [crypto_object]}]"};
    rendered(job);
    EXPECT_EQ(rendered(joined(job, {"--set", "objects.0.name=ball"})), "1");
}

TEST_F(Fingerprints, AShaderCountsWithItsIncludesAndTexturesButNotItsComments) {
    folder.write("a.gdshader",
                 "shader_type spatial;\n#include \"b.gdshaderinc\"\nuniform sampler2D paint;\n"
                 "void fragment() { ALBEDO = GAIN * texture(paint, UV).rgb; }");
    const auto rendered_with = [&](const std::string& include) {
        folder.write("b.gdshaderinc", include);
        return rendered({"render", "shot.yaml", "-f", "1", "--set",
                         "objects.0.layers=[{shader: a.gdshader, uniforms: {paint: own.ppm}}]"});
    };
    folder.write("own.ppm", "P3 1 1 255 9 9 9\n");
    EXPECT_EQ(rendered_with("#define GAIN 0.5"), "1");
    EXPECT_EQ(rendered_with("#define GAIN 0.5 // a half"), "");
    EXPECT_EQ(rendered_with("#define GAIN 0.6"), "1");
    folder.write("own.ppm", "P3 1 1 255 90 9 9\n");
    EXPECT_EQ(rendered_with("#define GAIN 0.6"), "1");
}

TEST_F(Fingerprints, AnotherBuildOfALibraryMakesFramesStale) {
    rendered({"render", "shot.yaml"});
    std::smatch found;
    const std::string loaded = run({"ldd", HOARFROST_PROGRAM}).out;
    ASSERT_TRUE(std::regex_search(loaded, found, std::regex(R"((libassimp\S+) => (\S+))")));
    std::string library = read_file(found[2].str());
    const auto verify = [&] {
        folder.write("lib/" + found[1].str(), library);
        return run(program({"verify", "shot.yaml"}, {"LD_LIBRARY_PATH=lib"}));
    };
    EXPECT_TRUE(exits(verify(), 0));
    library[library.find(std::string("\3\0\0\0GNU\0", 8)) + 8] ^= 1;  // its build ID
    EXPECT_TRUE(exits(verify(), 1, "stale"));
}

TEST_F(Fingerprints, TheCodesHashFollowsTheCodeAndNotItsPlace) {
    const auto hash_of = [&](const std::string& root, const std::string& rig) {
        folder.write(root + "/CMakeLists.txt", "");
        folder.write(root + "/renderer/world/lights/studio_rigs.cpp", rig);
        run({"cmake", "-DROOT=" + (folder / root).string(), "-DHEADER=hash.h", "-P",
             (Path(HOARFROST_SOURCE_DIR) / "cmake/code_hash.cmake").string()});
        return read_file(folder / "hash.h");
    };
    EXPECT_EQ(hash_of("here", "softbox"), hash_of("there", "softbox"));
    EXPECT_NE(hash_of("here", "softbox"), hash_of("here", "brighter softbox"));
}

TEST_F(Fingerprints, AVideosBytesDoNotDependOnTheThreads) {
    rendered({"render", "shot.yaml", "--set", "render={size: 128, samples: 1, denoise: false}"});
    for (const std::string threads : {"1", "5"}) {
        hoarfrost(
            {"encode", "out/shot.####.png", "-o", threads + "/a.mp4", "-o", threads + "/a.webm", "--threads", threads});
    }
    EXPECT_EQ(files("1").size(), 2U);
    EXPECT_EQ(files("1"), files("5"));
}

}  // namespace
}  // namespace hoarfrost::testing
