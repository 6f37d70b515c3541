#include <csignal>
#include <random>

#include "cli/workshop.h"
#include "core/frames.h"

namespace hoarfrost::testing {
namespace {

using Resume = Workshop;
using Faults = Workshop;

TEST_F(Resume, AnySplitGivesTheSameBytes) {
    const auto render = [&](const std::string& name, const Words& options) {
        Words words{"render", "shot.yaml", "--set", "frames=1-20", "-o", name + "/##.png", "-o", name + "/%02d.exr"};
        words.append_range(options);
        return rendered(words);
    };
    EXPECT_EQ(render("whole", {"--threads", "2"}), "1-20");
    for (const char* shard : {"2/3", "0/3", "1/3"})
        EXPECT_NE(render("shards", {"--shard", shard, "--threads", "1"}), "");
    EXPECT_EQ(render("lists", {"-f", "17,2-8x3"}), "2-8x3,17");
    render("lists", {});
    EXPECT_EQ(files("whole").size(), 40U);
    EXPECT_EQ(files("shards"), files("whole"));
    EXPECT_EQ(files("lists"), files("whole"));
    EXPECT_EQ(render("empty", {"--shard", "49/50"}), "");
}

TEST_F(Resume, RedoesMissingTruncatedAndEmptyFramesOnly) {
    EXPECT_EQ(rendered({"render", "shot.yaml"}), "1-6");
    const Files good = files("out");
    remove(folder / "out/shot.0002.png");
    resize_file(folder / "out/shot.0003.png", file_size(folder / "out/shot.0003.png") - 5);
    resize_file(folder / "out/shot.0006.png", 0);
    const Result verified = hoarfrost({"verify", "shot.yaml"});
    EXPECT_TRUE(exits(verified, 1, "shot.0006.png is empty"));
    EXPECT_EQ(parse_frames(verified.out), (FrameList{2, 3, 6}));
    EXPECT_EQ(rendered({"render", "shot.yaml"}), "2-3,6");
    EXPECT_EQ(files("out"), good);
    const Result again = hoarfrost({"verify", "shot.yaml"});
    EXPECT_TRUE(exits(again, 0));
    EXPECT_EQ(again.out, "");
    EXPECT_EQ(rendered({"render", "shot.yaml", "--force"}), "1-6");
}

TEST_F(Resume, FollowsContentAndNotPlacesOrComments) {
    folder.write("a/paint.ppm", read_file(folder / "paint.ppm"));
    folder.write("a/wedge.mtl", "newmtl m\nKd 1 1 1\nmap_Kd paint.ppm\n");
    folder.write("a/wedge.obj", "mtllib wedge.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const std::string scene = "objects: [mesh: wedge.obj]\nrender: {size: [16, 16]}\noutput: [still.exr]\n";
    folder.write("a/still.yaml", scene);
    EXPECT_EQ(rendered({"render", "a/still.yaml"}), "1");
    rename(folder / "a", folder / "b");
    folder.write("b/still.yaml", "# moved\n" + scene);
    EXPECT_EQ(rendered({"render", "b/still.yaml"}), "");
    folder.write("b/paint.ppm", "P3 2 1 255 200 40 40 40 40 201\n");
    EXPECT_EQ(rendered({"render", "b/still.yaml"}), "1");
    EXPECT_EQ(hoarfrost({"verify", "b/still.yaml", "--set", "render.seed=1"}).out, "1\n");
    EXPECT_EQ(hoarfrost({"verify", "b/still.yaml", "--set", "output=[{path: b/still.exr, passes: [depth]}]"}).out,
              "1\n");
}

TEST_F(Resume, AChangedTextureMakesEveryFrameStale) {
    rendered({"render", "shot.yaml"});
    const auto time = last_write_time(folder / "paint.ppm");
    last_write_time(folder.write("paint.ppm", "P3 2 1 255 200 40 40 40 40 100\n"), time);
    const Result verified = hoarfrost({"verify", "shot.yaml"});
    EXPECT_TRUE(exits(verified, 1, "stale"));
    EXPECT_EQ(verified.out, "1-6\n");
}

TEST_F(Resume, KeepsOtherPeoplesImagesAndTheInputs) {
    create_directory(folder / "out");
    ASSERT_TRUE(exits(run({"ffmpeg", "-f", "lavfi", "-i", "color=red:8x8", "-frames:v", "1", "out/shot.0004.png"}), 0));
    const Files before = files("out");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml"}), 2, "shot.0004.png was not written by hoarfrost"));
    create_hard_link(folder / "out/shot.0004.png", folder / "linked.png");
    EXPECT_TRUE(
        exits(hoarfrost({"render", "shot.yaml", "--force", "--set", "objects.0.material.color_texture=linked.png"}), 2,
              "is an input"));
    EXPECT_EQ(files("out"), before);
    EXPECT_EQ(rendered({"render", "shot.yaml", "--force"}), "1-6");
}

TEST_F(Resume, AMovieHoldsExactlyTheJobsFramesAndIsEncodedOnce) {
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.mp4", "-o", "a.webm"}), "1-6");
    EXPECT_EQ(probe("a.mp4"), "32,24,6");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "a.mp4"}), 0, "a.mp4 is up to date"));
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "a.mp4", "-f", "1-4"}), 0, "will hold frames 1-4"));
    EXPECT_EQ(probe("a.mp4"), "32,24,4");
    resize_file(folder / "a.webm", 100);
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.webm"}), "");
    EXPECT_EQ(probe("a.webm"), "32,24,6");
    rendered({"render", "shot.yaml", "-o", "a.webm", "--set", "frames=1-3"});
    EXPECT_EQ(probe("a.webm"), "32,24,3");
}

TEST_F(Resume, OnlyOurOwnMoviesAreReplaced) {
    rendered({"render", "shot.yaml"});
    for (const std::string movie : {"a.gif", "a.webp", "a.apng", "a.mp4", "a.webm"}) {
        SCOPED_TRACE(movie);
        ASSERT_TRUE(exits(run({"ffmpeg", "-v", "error", "-i", "out/shot.%04d.png", movie}), 0));
        const Files before = files(".");
        const Words encode{"encode", "out/shot.####.png", "-o", movie};
        const std::string refusal = movie + " was not written by hoarfrost";
        EXPECT_TRUE(exits(hoarfrost(encode), 2, refusal));
        if (movie == "a.gif") {
            EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", movie}), 2, refusal));
            EXPECT_TRUE(exits(hoarfrost({"turntable", "wedge.obj", "-o", movie}), 2, refusal));
        }
        EXPECT_EQ(files("."), before);
        EXPECT_TRUE(exits(hoarfrost({"encode", "out/shot.####.png", "-o", movie, "--force"}), 0));
        EXPECT_TRUE(exits(hoarfrost(encode), 0));
        resize_file(folder / movie, 100);
        EXPECT_TRUE(exits(hoarfrost(encode), 0));
    }
}

TEST_F(Resume, AChunkOfFramesLeavesTheScenesMovieAlone) {
    EXPECT_EQ(rendered({"render", "shot.yaml", "--set", "output=a.gif", "-f", "1-4"}), "1-4");
    EXPECT_FALSE(has("a.gif"));
    EXPECT_EQ(rendered({"render", "shot.yaml", "--set", "output=a.gif", "-f", "1-6"}), "5-6");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "--set", "output=a.gif", "-f", "2-3"}), 0, "movies are left"));
    EXPECT_EQ(probe("a.gif"), "32,24,6");
}

TEST_F(Resume, AReplacedMaterialsFilesAreNotInputs) {
    folder.write("bare.obj", "mtllib gone.mtl\nusemtl paint\n" + read_file(folder / "wedge.obj"));
    EXPECT_TRUE(exits(hoarfrost({"check", "shot.yaml", "--set", "objects=[{mesh: bare.obj}]"}), 2, "'material'"));
    EXPECT_EQ(rendered({"render", "shot.yaml", "--set", "objects=[{mesh: bare.obj, material: {roughness: 1}}]"}),
              "1-6");
}

TEST_F(Resume, AScenesNameIsNeverTakenForAFrameNumber) {
    folder.write("take #####.yaml", "objects: [shape: box]\nrender: {size: 8}\n");
    EXPECT_EQ(hoarfrost({"render", "take #####.yaml"}).out, "out/take #####.0001.png\n");
}

TEST_F(Resume, AMovieWaitsForTheLastStepAndAFailedEncodeCostsNoFrames) {
    EXPECT_TRUE(exits(run(program({"render", "shot.yaml", "-o", "a.mp4"}, {"PATH=/nonexistent"})), 2, "ffmpeg"));
    EXPECT_FALSE(has("a.frames"));
    rendered({"render", "shot.yaml", "-o", "a.gif", "--shard", "0/2"});
    EXPECT_FALSE(has("a.gif"));
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "a.gif", "--max-size", "10"}), 2));
    EXPECT_FALSE(has("a.gif"));
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.gif", "--max-size", "1MB"}), "");
    EXPECT_TRUE(has("a.gif"));
}

TEST_F(Faults, FiftyKillsAndAResumeGiveTheSameBytes) {
    const auto job = [](const std::string& name) -> Words {
        return {"render",         "shot.yaml", "--set=render.samples=2", "--set=frames=1-40", "-o",
                name + "/##.png", "-o",        name + "/##.exr",         "--progress=json"};
    };
    ASSERT_TRUE(exits(hoarfrost(job("calm")), 0));
    const Files good = files("calm");
    std::mt19937 random(5);
    for (int kills = 0; kills < 50;) {
        // Two at a time, which also has them race for the same frames.
        std::array<Process, 2> workers{Process(folder.path(), program(job("storm"))),
                                       Process(folder.path(), program(job("storm")))};
        for (Process& worker : workers) {
            worker.await(random() % 3 == 0 ? R"("event":"start")" : R"("event":"frame")");
            usleep(random() % 8000);
            worker.signal(SIGKILL);
        }
        for (Process& worker : workers) {
            const Result result = worker.wait();
            ASSERT_TRUE(result.code == -SIGKILL || result.code == 0) << result.err;
            kills += result.code == -SIGKILL ? 1 : 0;
        }
        const Files left = files("storm");
        for (const auto& [name, hash] : left) ASSERT_TRUE(name.starts_with('.') || hash == good.at(name)) << name;
        if (left.size() >= good.size() - 10 && kills < 50) remove_all(folder / "storm");
    }
    ASSERT_TRUE(exits(hoarfrost(job("storm")), 0));
    EXPECT_EQ(files("storm"), good);
}

TEST_F(Faults, ConcurrentWorkersLeaveOneGoodFileEach) {
    const auto job = [](const std::string& name) {
        return program({"render", "shot.yaml", "--force", "-o", name + "/#.exr", "-o", name + "/a.gif"});
    };
    Process first(folder.path(), job("shared"));
    Process second(folder.path(), job("shared"));
    Process third(folder.path(), job("shared"));
    for (Process* worker : {&first, &second, &third}) EXPECT_TRUE(exits(worker->wait(), 0));
    ASSERT_TRUE(exits(run(job("alone")), 0));
    EXPECT_EQ(files("shared"), files("alone"));
}

TEST_F(Faults, ASignalKeepsFinishedFramesAndNothingElse) {
    for (const int signal : {SIGTERM, SIGINT}) {
        remove_all(folder / "out");
        Process worker(folder.path(), program({"render", "shot.yaml", "--set", "frames=1-5000", "--set",
                                               "objects.0.position={keys: {1: [0, 0, 0], 5000: [1, 0, 0]}}"}));
        ASSERT_TRUE(worker.await("frame 2 ("));
        worker.signal(signal);
        EXPECT_TRUE(exits(worker.wait(), 128 + signal, "stopped"));
        EXPECT_TRUE(has("out/shot.0002.png"));
        EXPECT_FALSE(has("out/shot.5000.png"));
        for (const auto& [name, hash] : files("out")) EXPECT_TRUE(name.starts_with("shot.")) << name;
    }
}

TEST_F(Faults, AWriteThatIsCutShortFailsAndLeavesNothing) {
    for (const std::string extension : {"png", "exr", "jpg"}) {
        const Result result =
            run(program({"render", "shot.yaml", "-f", "1", "-o", "out/a." + extension}, {"prlimit", "--fsize=400"}));
        EXPECT_TRUE(exits(result, 1, "out/a." + extension));
        EXPECT_EQ(files("out"), Files());
    }
}

TEST_F(Faults, AFullDiskFailsAndTheRunCanBeResumed) {
    if (run({"unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "disk", "."}).code != 0)
        GTEST_SKIP() << "no private mounts here";
    create_directory(folder / "out");
    const std::string script = R"(mount -t tmpfs -o size=12k disk out && "$@"; code=$?; cp -a out kept; exit $code)";
    const Result result =
        run(program({"render", "shot.yaml"}, {"unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"}));
    EXPECT_TRUE(exits(result, 1, ".png: cannot write: No space left"));
    const size_t kept = files("kept").size();
    EXPECT_GT(kept, 0U);
    EXPECT_EQ(parse_frames(rendered({"render", "shot.yaml", "-o", "kept/shot.####.png"})).size(), 6 - kept);
}

TEST_F(Faults, AnUnwritableOutputIsFoundBeforeRendering) {
    EXPECT_TRUE(
        exits(hoarfrost({"render", "shot.yaml", "-o", "out/#.png", "-o", "paint.ppm/a.gif"}), 1, "paint.ppm/a."));
    create_directories(folder / "out/5.png");
    EXPECT_TRUE(exits(hoarfrost({"render", "shot.yaml", "-o", "out/#.png"}), 1, "out/5.png"));
    EXPECT_EQ(files("out"), Files());
}

TEST_F(Faults, AReaderThatLeavesDoesNotStopTheRun) {
    const std::string script = R"({ "$@" --set objects.0.layers=[] 2>&1; echo $? >code; } | true)";
    run(program({"render", "shot.yaml"}, {"sh", "-c", script, "sh"}));
    EXPECT_EQ(read_file(folder / "code"), "0\n");
    EXPECT_EQ(files("out").size(), 6U);
}

TEST_F(Faults, MemoryIsFlatOverAThousandFrames) {
    // AddressSanitizer would otherwise hold on to freed memory.
    const auto peak = [&](const char* frames) {
        Process worker(folder.path(),
                       program({"render", "shot.yaml", "--force", "--set", "frames=1-1000", "-f", frames, "--set",
                                "render={size: [48, 48], samples: 1, bounces: 0, denoise: false}", "--set",
                                "objects.0.rotation={keys: {1: [0, 0, 0], 1000: [0, 90, 0]}}"},
                               {"ASAN_OPTIONS=quarantine_size_mb=1"}));
        EXPECT_TRUE(exits(worker.wait(), 0));
        return worker.peak_kilobytes();
    };
    // Keeping one image of each frame would add 33,000 kB.
    EXPECT_LT(peak("1-1000"), peak("1-100") + 8000);
}

}  // namespace
}  // namespace hoarfrost::testing
