#include <regex>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

using Commands = Workshop;
using Json = nlohmann::json;

bool contains(const std::string& text, const std::string& part) { return text.contains(part); }

TEST_F(Commands, RefuseBadInputAndWriteNothing) {
    const Files before = files("");
    const std::vector<std::pair<Words, std::string>> cases{
        {{}, "a command is needed"},
        {{"rendr", "shot.yaml"}, "did you mean 'render'"},
        {{"render", "absent.yaml"}, "absent.yaml"},
        {{"render", "shot.yaml", "--fast"}, "--fast"},
        {{"render", "shot.yaml", "-f", "1-60:2"}, "1-60x2"},
        {{"render", "shot.yaml", "--shard", "2/2"}, "K from 0"},
        {{"render", "shot.yaml", "--threads", "0"}, "--threads"},
        {{"render", "shot.yaml", "-o", "one.png"}, "one.png"},
        {{"render", "shot.yaml", "-o", "##.png", "-o", "./%02d.png"}, "png"},
        {{"render", "shot.yaml", "--max-size", "3MB"}, "movie or JPEG"},
        {{"check", "shot.yaml", "--set", "render.sampels=4"}, "samples"},
        {{"preview", "shot.yaml", "--sweep", "render.seed=1,many"}, "many"},
        {{"render", "wedge.obj"}, "is a model, not a scene"},
        {{"render", "shot.yaml", "-o", "out/"}, "is a folder"},
        {{"encode", "none.####.png", "-o", "a.gif"}, "no file matches"},
        {{"turntable", "wedge.obj", "--for", "ich"}, "itch"},
        {{"turntable", "wedge.obj", "--for", "steam", "--frames", "400"}, "12 s"},
        {{"turntable", "wedge.obj", "other.obj", "-o", "a.gif"}, "{name}"},
        {turntable({"wedge.obj", "--write-scene", "wedge.obj"}), "is an input"},
        {turntable({"wedge.obj", "--write-scene", "shot.yaml"}), "--force"},
        {{"submit", "shot.yaml", "--print", "--", "--array=1-3"}, "--shards"}};
    for (const auto& [arguments, message] : cases) EXPECT_TRUE(exits(hoarfrost(arguments), 2, message)) << message;
    EXPECT_EQ(files(""), before);
}

TEST_F(Commands, RenderDefaultsToFrameOneAndTakesNegativeFrames) {
    folder.write("-a b.yaml", "objects: [shape: box]\nrender: {size: [8, 8]}\n");
    EXPECT_EQ(hoarfrost({"render", "--", "-a b.yaml"}).out, "out/-a b.0001.png\n");
    EXPECT_EQ(probe("out/-a b.0001.png"), "8,8,1");
    EXPECT_EQ(rendered({"render", "-f", "-2--1", "shot.yaml"}), "-2--1");
    EXPECT_TRUE(has("out/shot.-002.png"));
}

TEST_F(Commands, ProgressSpeaksToFarmManagers) {
    const auto progress = [&](const char* style) {
        return hoarfrost({"render", "shot.yaml", "--force", "--set=render.denoise=false", "--progress", style}).err;
    };
    std::istringstream lines(progress("json"));
    std::map<std::string, int> counts;
    int percent = 0;
    for (std::string line; std::getline(lines, line);) {
        const Json event = Json::parse(line);
        ++counts[event["event"]];
        if (event["event"] == "frame") {
            EXPECT_TRUE(event["seconds"].is_number() && has(event["files"][0].get<std::string>()));
        } else if (event["event"] == "progress") {
            EXPECT_LT(std::exchange(percent, event["percent"].get<int>()), event["percent"].get<int>());
        }
    }
    EXPECT_EQ(counts["frame"], 6);
    EXPECT_EQ(counts["done"], 1);
    EXPECT_EQ(percent, 100);
    EXPECT_TRUE(contains(progress("alf"), "\nALF_PROGRESS 100%\n"));
    EXPECT_TRUE(contains(progress("openjd"), "\nopenjd_progress: 100\n"));
    EXPECT_EQ(progress("auto").find_first_of("\r\033"), std::string::npos);
    EXPECT_EQ(progress("none"), "");
}

TEST_F(Commands, CheckListsTheJobAndWritesNothing) {
    const Result result = hoarfrost({"check", "shot.yaml", "-f", "2-3", "--set", "objects.0.shape=box"});
    EXPECT_TRUE(exits(result, 0));
    for (const char* line :
         {"bounds: [-0.5, -0.5, -0.5] to [0.5, 0.5, 0.5]\n", "reads: shot.yaml\n", "reads: paint.ppm\n",
          "writes: out/shot.0002.png to out/shot.0003.png\n", "memory: about ", "time: about "}) {
        EXPECT_TRUE(contains(result.out, line)) << result.out;
    }
    EXPECT_FALSE(has("out"));
}

TEST_F(Commands, VersionAndSchemaDescribeTheProgram) {
    const std::string version = run(program({"--version"}, {"SLURM_CPUS_PER_TASK=1", "HOARFROST_ISA=baseline"})).out;
    for (const char* part : {"instruction set: baseline", "threads: 1\n", "Embree", "OpenImageIO"})
        EXPECT_TRUE(contains(version, part)) << version;
    EXPECT_TRUE(Json::parse(hoarfrost({"schema"}).out).contains("$schema"));
    EXPECT_TRUE(contains(hoarfrost({"schema", "--reference"}).out, "frost_amount"));
    EXPECT_TRUE(exits(run(program({"schema"}, {"sh", "-c", R"("$@" >/dev/full)", "sh"})), 1, "standard output"));
}

TEST_F(Commands, EveryOptionIsInTheManualAndTheManPage) {
    const std::string manual = read_file(HOARFROST_SOURCE_DIR "/docs/commands.md");
    std::string man_page = read_file(HOARFROST_SOURCE_DIR "/packaging/hoarfrost.1");
    std::erase(man_page, '\\');
    const std::regex option("--(?!help)[a-z-]+");
    for (const char* command : {"render", "turntable", "encode", "preview", "submit", "catalog", "inspect"}) {
        const std::string help = hoarfrost({command, "--help"}).out;
        EXPECT_TRUE(contains(help, "--threads"));
        for (std::sregex_iterator found(help.begin(), help.end(), option), end; found != end; ++found) {
            EXPECT_TRUE(contains(manual, found->str()) && contains(man_page, found->str())) << found->str();
        }
    }
}

TEST_F(Commands, EncodeMakesMoviesAndRefusesGaps) {
    const std::string pattern = "it's 100%/-a.####.png";
    rendered({"render", "shot.yaml", "-o", pattern});
    EXPECT_TRUE(exits(hoarfrost({"encode", pattern, "-o", "-a 'b'.mp4", "--fps", "10"}), 0));
    EXPECT_EQ(probe("-a 'b'.mp4"), "32,24,6");
    folder.write("shop.yaml",
                 "- {format: webm, width: 16, height: 16}\n- {format: png, suffix: -icon, width: 8, height: 8}\n");
    for (int again = 0; again < 2; ++again) {
        EXPECT_EQ(hoarfrost({"encode", pattern, "--for", "shop.yaml", "-o", "b"}).out, "b.webm\nb-icon.png\n");
    }
    EXPECT_EQ(probe("b.webm") + " " + probe("b-icon.png"), "16,16,6 8,8,1");
    remove(folder / "it's 100%/-a.0003.png");
    EXPECT_TRUE(exits(hoarfrost({"encode", pattern, "-o", "c.gif"}), 2, "missing frames 3;"));
    resize_file(folder / "it's 100%/-a.0005.png", 0);
    EXPECT_TRUE(exits(hoarfrost({"encode", pattern, "-o", "c.gif", "-f", "4-6"}), 2, "0005"));
    EXPECT_FALSE(has("c.gif"));
}

TEST_F(Commands, PreviewShowsTwelveFramesOrASweep) {
    EXPECT_EQ(rendered({"preview", "shot.yaml", "--set", "frames=1-34"}), "1-34x3");
    EXPECT_TRUE(exits(
        hoarfrost({"preview", "shot.yaml", "--sweep", "objects.0.material.color=[1,0,0],[0,1,0]", "-o", "sweep.png"}),
        0, "frame 3 (2/2)"));
    EXPECT_EQ(files("out").size(), 1U);
    EXPECT_NE(probe("out/shot.preview.png"), probe("sweep.png"));
}

TEST_F(Commands, ATurntablesSceneReproducesIt) {
    EXPECT_TRUE(exits(hoarfrost(turntable({"--frost", "wedge.obj", "--dissolve", "--set", "render.seed=3", "--max-size",
                                           "1MB", "--write-scene", "scenes/turn.yaml"})),
                      0));
    EXPECT_EQ(probe("out/wedge.gif"), "32,24,3");
    const Files made = files("out");
    remove_all(folder / "out");
    EXPECT_EQ(rendered({"render", "scenes/turn.yaml"}), "1-3");
    EXPECT_EQ(files("out"), made);
}

TEST_F(Commands, ATurntableMakesEachOfAStoresFilesAtItsOwnSize) {
    folder.write("shop.yaml",
                 "- {format: gif, width: 40, max_size: 1MB}\n- {format: png, suffix: -icon, width: 16, height: 16}\n");
    rename(folder / "wedge.obj", folder / "no. #1.obj");
    EXPECT_EQ(hoarfrost(turntable({"no. #1.obj", "--for", "shop.yaml"})).out, "out/no. #1.gif\nout/no. _1-icon.png\n");
    EXPECT_EQ(probe("out/no. #1.gif") + " " + probe("out/no. _1-icon.png"), "40,30,3 16,16,1");
}

TEST_F(Commands, ABatchOutlivesABadModelAndKeepsNamesakesApart) {
    folder.write("bad.glb", "not a model");
    for (const char* copy : {"a/m.obj", "b/m.obj"}) folder.write(copy, read_file(folder / "wedge.obj"));
    const Result result = hoarfrost(turntable({"a/m.obj", "bad.glb", "b/m.obj"}));
    EXPECT_TRUE(exits(result, 2, "1 of 3 models failed: bad.glb"));
    EXPECT_EQ(result.out, "out/a-m.gif\nout/b-m.gif\n");
}

constexpr const char* awkward_movie = "$(touch run) `touch run` it's {{x}}/a\"b.gif";

TEST_F(Commands, APrintedScriptKeepsPathsAsTextAndRunsAnywhere) {
    const Result printed =
        hoarfrost({"submit", "shot.yaml", "-o", awkward_movie, "--shards", "2", "--print", "--", "-p", "big one"});
    EXPECT_TRUE(contains(printed.out, "#SBATCH --array=0-1\n#SBATCH -p 'big one'\n")) << printed.out;
    folder.write("elsewhere/job.sh", printed.out);
    mock("scontrol", "echo \"$@\" >>requeued\n");
    const auto script = [&](const std::string& task, const std::string& argument) {
        return Process(folder / "elsewhere", {on_path().front(), "SLURM_ARRAY_JOB_ID=7", "SLURM_ARRAY_TASK_ID=" + task,
                                              "sh", "job.sh", argument})
            .wait();
    };
    EXPECT_TRUE(exits(script("1", ""), 0));
    EXPECT_TRUE(exits(script("0", "finish"), 1, "frame 1"));
    EXPECT_TRUE(exits(script("0", ""), 0));
    EXPECT_TRUE(exits(script("0", "finish"), 0));
    EXPECT_TRUE(has(awkward_movie));
    EXPECT_EQ(files("elsewhere").size(), 1U);

    const Path out = folder / Path(awkward_movie).parent_path();
    remove_all(out);
    folder.write(out, "in the way");
    EXPECT_TRUE(exits(script("1", ""), 1));
    EXPECT_EQ(read_file(folder / "elsewhere/requeued"), "requeue 7_1\n");
}

TEST_F(Commands, SubmitQueuesBothJobsOrNeither) {
    EXPECT_TRUE(exits(run(program({"submit", "shot.yaml"}, {"PATH=/nonexistent"})), 2, "sbatch is not on PATH"));
    mock("sbatch", "cat >/dev/null; echo \"$@\" >>calls; wc -l <calls\n");
    mock("squeue", "");
    mock("scancel", "echo \"$@\" >cancelled\n");
    const Result result = run(program({"submit", "shot.yaml", "--wait", "--", "--time=5"}, on_path()));
    EXPECT_TRUE(exits(result, 1, "ended unfinished"));
    EXPECT_EQ(result.out, "1\n2\n1-6\n");
    EXPECT_EQ(read_file(folder / "calls"), "--parsable --time=5\n--parsable --time=5 --dependency=afterany:1\n");
    mock("sbatch", "case \"$*\" in *dependency*) echo over quota >&2; exit 1;; esac; echo 9\n");
    EXPECT_TRUE(exits(run(program({"submit", "shot.yaml"}, on_path())), 1, "over quota"));
    EXPECT_EQ(read_file(folder / "cancelled"), "9\n");
}

TEST_F(Commands, AnOpenJdTemplateRunsTheWholeJob) {
    const Json job = Json::parse(
        hoarfrost({"submit", "shot.yaml", "-o", awkward_movie, "--shards", "1", "--threads", "2", "--openjd"}).out);
    EXPECT_EQ(job["steps"][0]["parameterSpace"]["taskParameterDefinitions"][0]["range"], "0-0");
    std::map<std::string, std::string> values{{"{{Task.Param.Shard}}/1", "0/1"}};
    for (const Json& parameter : job["parameterDefinitions"])
        values["{{Param." + parameter["name"].get<std::string>() + "}}"] = parameter["default"];
    // The workers see the job's folder under another name.
    const Path mounted = folder / "mounted";
    for (const char* file : {"shot.yaml", "paint.ppm"}) {
        folder.write(mounted / file, read_file(folder / file));
        remove(folder / file);
    }
    for (const Json& step : job["steps"]) {
        EXPECT_EQ(step["hostRequirements"]["attributes"][0]["anyOf"][0], "linux");
        EXPECT_EQ(step["hostRequirements"].contains("amounts"), step["name"] != "Verify");
        for (const Json& parameter : step["parameterSpace"]["taskParameterDefinitions"]) {
            if (parameter["type"] != "PATH") continue;
            EXPECT_EQ(parameter["range"], Json::array({canonical(folder.path())}));
            values["{{Task.Param." + parameter["name"].get<std::string>() + "}}"] = mounted;
        }
        const Json& action = step["script"]["actions"]["onRun"];
        Words command{action["command"]};
        for (const std::string& word : action["args"].get<Words>())
            command.push_back(contains(word, "{{") ? values.at(word) : word);
        EXPECT_FALSE(has(mounted / awkward_movie));
        EXPECT_TRUE(exits(Process("/", command).wait(), 0));
    }
    EXPECT_TRUE(has(mounted / awkward_movie));
}

TEST_F(Commands, TheChunkExampleLeavesTheMovieAlone) {
    mock("hoarfrost", "exec '" HOARFROST_PROGRAM "' \"$@\"\n");
    const std::string script = HOARFROST_SOURCE_DIR "/scripts/farm/chunk.sh";
    EXPECT_TRUE(exits(run({on_path().front(), script, "2", "4", "shot.yaml", "-o", "a.gif"}), 0));
    EXPECT_FALSE(has("a.gif"));
    EXPECT_EQ(rendered({"render", "shot.yaml", "-o", "a.gif"}), "1,5-6");
}

}  // namespace
}  // namespace hoarfrost::testing
