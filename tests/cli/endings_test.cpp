#include <csignal>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

using Endings = Workshop;

TEST_F(Endings, AKilledOrLyingEncoderIsAFailure) {
    for (const std::string ending : {"kill -KILL $$", "exit 0"}) {
        mock("ffmpeg",
             "case $2 in -encoders) exec echo ' libx264 ';; esac\n"
             "for last; do :; done; cat >/dev/null; echo part >\"${last#file:}\"; " +
                 ending + "\n");
        const Result result =
            run(program({"render", "shot.yaml", "-o", "a.mp4"}, joined(on_path(), {"env", "--ignore-signal=CHLD"})));
        EXPECT_TRUE(exits(result, 1, "a.mp4")) << ending;
        EXPECT_FALSE(has("a.mp4"));
    }
}

TEST_F(Endings, AStoppedNoiseBakeLeavesNoFiles) {
    mock("godot4", "case $1 in --version) exec echo 4.4;; esac\nkill -TERM $PPID; exec sleep 10\n");
    folder.write("noisy.gdshader",
                 "shader_type spatial;\nuniform sampler2D noise;\n"
                 "void fragment() { ALPHA = texture(noise, UV).r; }");
    folder.write("noisy.tres", R"tres([gd_resource type="ShaderMaterial"]
[ext_resource path="noisy.gdshader" id=1]
[sub_resource type="FastNoiseLite" id=2]
[sub_resource type="NoiseTexture2D" id=3]
noise = SubResource(2)
[resource]
shader = ExtResource(1)
shader_parameter/noise = SubResource(3)
)tres");
    create_directory(folder / "tmp");
    const Words variables = joined(on_path(), {"HOARFROST_GODOT=godot4", "TMPDIR=" + (folder / "tmp").string()});
    const Result result = run(program({"check", "shot.yaml", "--set", "objects.0.layers=[noisy.tres]"}, variables));
    EXPECT_TRUE(exits(result, 128 + SIGTERM));
    EXPECT_EQ(files("tmp"), Files());
}

TEST_F(Endings, APassingErrorAsksForARetryWhicheverFileItHits) {
    folder.write("base.yaml", "objects: [{mesh: card.obj, layers: [frost: hoar]}]\n");
    folder.write("s.yaml", "include: base.yaml\nrender: {size: 8}\n");
    folder.write("materials/hoar.yaml", "frost: {seed: 3}\n");
    folder.write("card.mtl", "newmtl m\nmap_Kd paint.ppm\n");
    folder.write("card.obj", "mtllib card.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    for (const std::string fault :
         {"FAIL_OPEN=s.yaml", "FAIL_STAT=base.yaml", "FAIL_OPEN=hoar.yaml", "FAIL_OPEN=card.obj", "FAIL_STAT=card.mtl",
          "FAIL_OPEN=paint.ppm", "FAIL_STAT=paint.ppm"}) {
        const Result result = run(program({"render", "s.yaml"}, joined(preloading("failing_server"), {fault})));
        EXPECT_TRUE(exits(result, 1, fault.substr(fault.find('=') + 1))) << fault;
    }
    EXPECT_FALSE(has("out"));
}

TEST_F(Endings, WhatCanBeRefusedIsRefusedBeforeAnyFrame) {
    folder.write("bad.png", "no picture");
    const Files before = files("");
    for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
             {{"check", "shot.yaml", "-o", "a.gif", "--set", "fps=0.005"}, "frame rate"},
             {{"render", "shot.yaml", "-o", "a.gif", "--set", "fps=0.005", "--shard", "0/2"}, "frame rate"},
             {{"render", "shot.yaml", "-o", "a.webp", "--set", "render.size=[16384, 1]"}, "16383 pixels"},
             {{"submit", "shot.yaml", "--set", "objects.0.material.color_texture=bad.png"}, "bad.png"},
             {{"preview", "shot.yaml", "--sweep", "objects.0.name=a,caf\xe9"}, "UTF-8"}}) {
        const Result result = hoarfrost(arguments);
        EXPECT_TRUE(exits(result, 2, message));
        EXPECT_EQ(result.err.find("frame 1"), std::string::npos);
    }
    EXPECT_TRUE(
        exits(hoarfrost({"render", "shot.yaml", "-o", "#.png", "-o", std::string(255, 'a') + ".gif"}), 1, "too long"));
    EXPECT_EQ(files(""), before);
}

using Sites = Workshop;

TEST_F(Sites, BannersAndSettingsDoNotLoseTheJob) {
    mock("sbatch",
         "cat >/dev/null; echo \"$@\" >>calls\n"
         "printf -- '-----\\n2027 is the year of Frontera\\n%s;west\\nGood luck\\n' \"$(wc -l <calls)\"\n");
    mock("squeue", "echo 'No jobs are queued during maintenance'; env | grep SQUEUE_ >>asked; echo asked >>asked\n");
    const Result result =
        run(program({"submit", "shot.yaml", "--wait"}, joined(on_path(), {"SQUEUE_PARTITION=other"})));
    EXPECT_EQ(result.out, "1\n2\n1-6\n");
    EXPECT_EQ(read_file(folder / "calls"), "--parsable\n--parsable --clusters=west --dependency=afterany:1\n");
    EXPECT_EQ(read_file(folder / "asked"), "asked\n");
}

TEST_F(Sites, ARefusalThatWillStandIsNoCallToRetry) {
    for (const auto& [said, code, message] : {std::tuple{"Invalid job array specification", 2, "--shards"},
                                              {"invalid partition specified: gpu", 2, "gpu"},
                                              {"Socket timed out on send/recv operation", 1, "timed out"}}) {
        mock("sbatch", std::string("cat >/dev/null; echo 'sbatch: error: ") + said + "' >&2; exit 1\n");
        EXPECT_TRUE(exits(run(program({"submit", "shot.yaml"}, on_path())), code, message));
    }
}

TEST_F(Sites, AForcedTaskThatRunsAgainResumes) {
    rendered({"render", "shot.yaml"});
    folder.write("out/shot.0002.png", "mine");
    folder.write("job.sh", hoarfrost({"submit", "shot.yaml", "--force", "--shards", "1", "--print"}).out);
    const Words task{"SLURM_ARRAY_TASK_ID=0", "sh", "job.sh"};
    EXPECT_TRUE(exits(run(task), 0, "rendered 6 frames"));
    remove(folder / "out/shot.0005.png");
    EXPECT_TRUE(exits(run(task), 0, "rendered 1 frame "));
}

TEST_F(Sites, ATaskNearItsTimeLimitAsksToBeRequeuedAndGoesOn) {
    mock("scontrol", "echo \"$@\" >>requeued\n");
    folder.write("job.sh", hoarfrost({"submit", "shot.yaml", "--set", "frames=1-200", "--shards", "1", "--print"}).out);
    EXPECT_NE(read_file(folder / "job.sh").find("#SBATCH --signal=B:USR1@"), std::string::npos);
    Process task(folder.path(), joined(on_path(), {"SLURM_ARRAY_JOB_ID=7", "SLURM_ARRAY_TASK_ID=0", "sh", "job.sh"}));
    ASSERT_TRUE(task.await("frame 1 ("));
    task.signal(SIGUSR1);
    EXPECT_TRUE(exits(task.wait(), 0, "rendered 200 frames"));
    EXPECT_EQ(read_file(folder / "requeued"), "requeue 7_0\n");
}

}  // namespace
}  // namespace hoarfrost::testing
