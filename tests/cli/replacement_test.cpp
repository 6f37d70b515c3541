#include <sys/stat.h>

#include <regex>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

using Replacement = Workshop;
namespace fs = std::filesystem;

constexpr const char* edited = "was changed after hoarfrost wrote it";
constexpr const char* namesake = "at another path; name another output with -o";

TEST_F(Replacement, AMovieWithSoundAddedOrANewDelayIsKeptByEveryCommand) {
    rendered({"render", "shot.yaml", "-o", "a.mp4", "-o", "a.gif", "-o", "f/#.png"});
    ASSERT_TRUE(exits(run({"ffmpeg", "-i", "a.mp4", "-f", "lavfi", "-i", "sine=d=0.2", "-c:v", "copy", "b.mp4"}), 0));
    rename(folder / "b.mp4", folder / "a.mp4");
    std::string gif = read_file(folder / "a.gif");
    gif[gif.rfind("\x21\xf9\x04") + 4] = 50;
    folder.write("a.gif", gif);
    const Files before = files(".");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "a.mp4"}), 2, "a.mp4 was not written by hoarfrost"));
    for (const Words& command :
         {Words{"render", "shot.yaml"}, {"encode", "f/#.png"}, {"submit", "shot.yaml"}, turntable({"wedge.obj"})}) {
        EXPECT_TRUE(exits(hoarfrost(joined(command, {"-o", "a.gif"})), 2, edited)) << command[0];
    }
    EXPECT_EQ(files("."), before);
}

TEST_F(Replacement, AMovieIsKnownWithoutItsFrames) {
    rendered({"render", "shot.yaml", "-o", "a.gif"});
    const std::string first = read_file(folder / "a.gif");
    remove_all(folder / "a.frames");
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.gif"}), "");
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.gif", "--set", "render.seed=1"}), "1-6");
    EXPECT_NE(read_file(folder / "a.gif"), first);
}

TEST_F(Replacement, AFilePutInTheWayDuringTheRunIsKept) {
    mock("ffmpeg", "echo mine >a.gif\nexec /usr/bin/ffmpeg \"$@\"\n");
    EXPECT_TRUE(
        exits(run(program({"render", "shot.yaml", "-o", "a.mp4", "-o", "a.gif"}, on_path())), 2, "a.gif was not"));
    EXPECT_EQ(read_file(folder / "a.gif"), "mine\n");
}

TEST_F(Replacement, AWrittenSceneIsReplacedOnlyWhileUnedited) {
    const Words turn = turntable({"wedge.obj", "--write-scene", "turn.yaml"});
    rendered(turn);
    rendered(joined(turn, {"--elevation", "30"}));
    const std::string text = read_file(folder / "turn.yaml");
    for (const std::string& changed :
         {std::regex_replace(text, std::regex("fov: 28"), "fov: 29"), text.substr(0, text.rfind("output"))}) {
        folder.write("turn.yaml", changed);
        const Files before = files(".");
        EXPECT_TRUE(exits(hoarfrost(turn), 2, edited));
        EXPECT_EQ(files("."), before);
    }
}

TEST_F(Replacement, ADefaultNameKeepsTheResultOfANamesake) {
    for (const std::string place : {"fox/", "keg/"}) {
        folder.write(place + "m.obj", read_file(folder / "wedge.obj") + (place == "fox/" ? "v 3 3 3\nf 1 2 5\n" : ""));
        folder.write(place + "s.yaml", "{objects: [m.obj], render: {size: 8}}");
    }
    const auto commands = [](const std::string& place) {
        return std::vector<Words>{
            turntable({place + "m.obj"}), {"render", place + "s.yaml"}, {"preview", place + "s.yaml"}};
    };
    for (const Words& command : commands("fox/")) rendered(command);
    const Files before = files("out");
    for (const Words& command : commands("keg/")) EXPECT_TRUE(exits(hoarfrost(command), 2, namesake)) << command[0];
    EXPECT_EQ(files("out"), before);

    // The same scene may change, and the whole project may move.
    create_directory(folder / "moved");
    for (const char* part : {"fox", "keg", "out"}) rename(folder / part, folder / "moved" / part);
    EXPECT_EQ(rendered({"render", "-C", "moved", "fox/s.yaml", "--set", "render.seed=1"}), "1");
    EXPECT_EQ(rendered({"render", "-C", "moved", "keg/s.yaml", "-o", "out/s.####.png"}), "1");
    EXPECT_TRUE(exits(hoarfrost({"render", "-C", "moved", "fox/s.yaml"}), 2, "with -o"));
}

TEST_F(Replacement, NoInputOfABatchIsReplacedEvenByForce) {
    rendered(turntable({"wedge.obj", "-o", "wedge.png"}));
    folder.write("card.mtl", "newmtl m\nmap_Kd wedge.png\n");
    folder.write("card.obj", "mtllib card.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write("shop.yaml", "- {format: gif}\n");
    const Files before = files(".");
    const Result batch =
        hoarfrost(turntable({"wedge.obj", "card.obj", "-o", "{name}.png", "--force", "--light", "cold"}));
    EXPECT_TRUE(exits(batch, 2, "wedge.png is an input"));
    EXPECT_TRUE(
        exits(hoarfrost(turntable({"wedge.obj", "--for", "shop.yaml", "--write-scene", "shop.yaml", "--force"})), 2,
              "is an input"));
    EXPECT_TRUE(remove(folder / "card.png"));
    EXPECT_EQ(files("."), before);
}

TEST_F(Replacement, LinksAreWrittenThrough) {
    create_directories(folder / "site/deep");
    create_symlink("site/a.gif", folder / "a.gif");
    create_symlink("site/deep", folder / "link");
    rendered({"render", "shot.yaml", "-f", "1", "-o", "a.gif", "-o", "link/../b.png"});
    permissions(folder / "site/a.gif", fs::perms::owner_read | fs::perms::owner_write);
    rendered({"render", "shot.yaml", "-o", "a.gif"});
    EXPECT_TRUE(is_symlink(folder / "a.gif"));
    EXPECT_EQ(probe("site/a.gif") + " " + probe("site/b.png"), "32,24,6 32,24,1");
    EXPECT_EQ(status(folder / "a.gif").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "a.gif", "-o", "site/a.gif"}), 2, "two outputs"));

    ASSERT_EQ(mkfifo((folder / "pipe.gif").c_str(), 0600), 0);
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "pipe.gif", "--force"}), 1, "not a plain file"));
    EXPECT_TRUE(is_fifo(folder / "pipe.gif"));
}

TEST_F(Replacement, AnyCharacterInAPathIsJustACharacter) {
    const std::string place = "final?a=b \\ caf\xe9 \"q\"\n\t%d#/";
    rendered({"render", "shot.yaml", "-f", "1", "-o", place + "paint?.png"});
    folder.write(place + "m.mtl", "newmtl m\nmap_Kd paint?.png\n");
    folder.write(place + "m\\\xe9.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    rendered(turntable({"-C", place, "m\\\xe9.obj", "--light", "paint?.png", "--write-scene", "turn.yaml"}));
    EXPECT_EQ(probe(place + "out/m\\\xe9.gif"), "32,24,3");
    EXPECT_TRUE(exits(hoarfrost({"render", place + "turn.yaml"}), 0, "is up to date"));
    folder.write(place + "mine.png", "P3 1 1 255 1 2 3\n");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-f", "1", "-o", place + "mine.png"}), 2, "not written by"));
}

// tests/data/README.md says how these were made.
class FirstRelease : public Workshop {
protected:
    FirstRelease() { copy(HOARFROST_SOURCE_DIR "/tests/data/0.1.0", folder.path(), fs::copy_options::recursive); }

    const Words movies{"-o",         "out/a.gif", "-o",        "out/a.webp", "-o",
                       "out/a.apng", "-o",        "out/a.mp4", "-o",         "out/a.webm"};
};

TEST_F(FirstRelease, ItsStillsAreOursAndStale) {
    EXPECT_TRUE(exits(hoarfrost({"encode", "out/old.####.png", "-o", "joined.gif"}), 0));
    EXPECT_EQ(rendered({"render", "old.yaml", "-f", "1", "-o", "out/a.exr", "-o", "out/a.jpg"}), "1");
    EXPECT_EQ(rendered({"render", "old.yaml", "-f", "1"}), "1");
    EXPECT_TRUE(exits(hoarfrost({"encode", "out/old.####.png", "-o", "joined.gif"}), 2, "mixes frames"));
}

TEST_F(FirstRelease, ItsMoviesAreReplacedWhileTheirRecordShowsThemUntouched) {
    rename(folder / "out/a.frames", folder / "kept");
    EXPECT_TRUE(exits(hoarfrost(joined({"render", "old.yaml"}, movies)), 2, "(and 4 more) may have been changed"));
    rename(folder / "kept", folder / "out/a.frames");
    const std::string video = read_file(folder / "out/a.mp4");
    folder.write("out/a.mp4", video + std::string("\0\0\0\x08"
                                                  "free",
                                                  8));
    EXPECT_TRUE(exits(hoarfrost(joined({"render", "old.yaml"}, movies)), 2, "a.mp4 may have been changed"));
    folder.write("out/a.mp4", video);
    EXPECT_EQ(rendered(joined({"render", "old.yaml"}, movies)), "1-2");
    EXPECT_FALSE(has("out/a.frames/8x8.0001.png"));
}

TEST_F(FirstRelease, ItsWrittenSceneStillRendersAndIsNotReplaced) {
    folder.write("turn.yaml", std::regex_replace(read_file(folder / "turn.yaml"), std::regex("FOLDER"),
                                                 canonical(folder.path()).string()));
    EXPECT_EQ(rendered({"render", "turn.yaml"}), "1-3");
    EXPECT_TRUE(
        exits(hoarfrost(turntable({"wedge.obj", "--write-scene", "turn.yaml"})), 2, "turn.yaml may have been changed"));
}

}  // namespace
}  // namespace hoarfrost::testing
