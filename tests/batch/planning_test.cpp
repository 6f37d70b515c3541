#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "batch/commands/encode.h"
#include "batch/commands/packs.h"
#include "batch/commands/preview.h"
#include "batch/commands/turntables.h"
#include "batch/job/deliverables.h"
#include "batch/job/estimate.h"
#include "batch/job/shard.h"
#include "core/error.h"
#include "platform/cgroups.h"
#include "support/temp_folder.h"

namespace hoarfrost {
namespace {

using testing::TempFolder;
using Names = std::vector<std::string>;

std::vector<FrameList> blocks_of(const std::vector<int>& sizes) {
    std::vector<FrameList> blocks;
    int next = 1;
    for (const int size : sizes) {
        FrameList& block = blocks.emplace_back(size);
        std::iota(block.begin(), block.end(), std::exchange(next, next + size));
    }
    return blocks;
}

TEST(Shards, CoverEveryFrameOnceAndSplitBlocksOnlyWhenTheyMust) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<int> sizes(1 + random() % 12);
        for (int& size : sizes) size = 1 + static_cast<int>(random() % 16);
        const std::vector<FrameList> blocks = blocks_of(sizes);
        const int total = blocks.back().back();
        const int count = 1 + static_cast<int>(random() % 30);
        std::vector<int> owner(total + 1, -1);
        int busy = 0;
        for (int index = 0; index < count; ++index) {
            const FrameList frames = shard_frames(blocks, {index, count});
            ASSERT_TRUE(std::ranges::is_sorted(frames));
            busy += frames.empty() ? 0 : 1;
            for (const int frame : frames) ASSERT_EQ(std::exchange(owner[frame], index), -1);
        }
        ASSERT_EQ(std::ranges::count(owner, -1), 1);
        ASSERT_EQ(busy, std::min(count, total));
        if (count > std::ssize(blocks)) continue;
        for (const FrameList& block : blocks) ASSERT_EQ(owner[block.front()], owner[block.back()]);
    }
}

TEST(Shards, AreBalanced) {
    EXPECT_EQ(shard_frames(blocks_of({16, 4, 4}), {1, 2}), parse_frames("17-24"));
    EXPECT_EQ(shard_frames(blocks_of({1, 1, 1, 1, 1, 1}), {1, 3}), parse_frames("2,5"));
    EXPECT_EQ(shard_frames(blocks_of({8, 8, 8, 8, 8, 8}), {1, 2}), parse_frames("25-48"));
    for (int index = 0; index < 6; ++index) EXPECT_EQ(shard_frames(blocks_of({16, 8}), {index, 6}).size(), 4U);
    EXPECT_TRUE(shard_frames(blocks_of({16, 8}), {1'999'999'999, 2'000'000'000}).empty());
}

TEST(Shards, AreCountedFromZero) {
    EXPECT_EQ(parse_shard("3/4").index, 3);
    for (const char* text : {"4/4", "-1/4", "0/0", "1", "/2", "1/", "a/b", "1/2/3", "0/99999999999"}) {
        EXPECT_THROW(parse_shard(text), InputError) << text;
    }
}

TEST(Threads, FollowTheTightestVersion2Quota) {
    const TempFolder root;
    root.write("proc/self/cgroup", "0::/farm/job/task\n");
    root.write("sys/fs/cgroup/farm/job/task/cpu.max", "max 100000\n");
    EXPECT_EQ(cgroup_cpus(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/farm/job/cpu.max", "800000 100000\n");
    root.write("sys/fs/cgroup/farm/cpu.max", "250000 100000\n");
    EXPECT_EQ(cgroup_cpus(root.path()), 3);
}

TEST(Threads, FollowAContainersVersion1Quota) {
    const TempFolder root;
    root.write("proc/self/cgroup", "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cgroup_cpus(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    EXPECT_EQ(cgroup_cpus(root.path()), 1);
}

TEST(MemoryLimits, AreTheTightestOfEitherVersion) {
    const TempFolder root;
    root.write("proc/self/cgroup", "5:memory:/docker/abc\n0::/farm/job\n");
    root.write("sys/fs/cgroup/farm/job/memory.max", "max\n");
    EXPECT_EQ(cgroup_bytes(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/farm/memory.max", "8589934592\n");
    EXPECT_EQ(cgroup_bytes(root.path()), 0x1p33);
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
    EXPECT_EQ(cgroup_bytes(root.path()), 0x1p30);
}

TEST(Sweeps, SplitAtCommasOutsideBracketsAndQuotes) {
    const ParameterSweep sweep = parse_sweep("a.b=[1, 2], {keys: {1: 0, 2: 1}},'x,y',it's");
    EXPECT_EQ(sweep.key, "a.b");
    EXPECT_EQ(sweep.values, (Names{"[1, 2]", "{keys: {1: 0, 2: 1}}", "'x,y'", "it's"}));
    for (const char* text : {"a", "=1", "a=", "a=1,,2", "a=[1,2", "a='1"})
        EXPECT_THROW(parse_sweep(text), InputError) << text;
}

TEST(Sweeps, DoNotSayThatTheirMovieIsLeftToAnotherRun) {
    const TempFolder folder;
    const PreviewRequest request{
        .scene = folder.write("a.yaml", "objects: [{shape: box}]\nrender: {size: 48, samples: 1, denoise: false}"),
        .sweep = parse_sweep("render.seed=1,2"),
        .sheet = {folder / "a.gif"}};
    Progress progress(ProgressStyle::plain);
    ::testing::internal::CaptureStderr();
    EXPECT_NO_THROW(preview(request, progress, std::atomic(false)));
    const std::string said = ::testing::internal::GetCapturedStderr();
    EXPECT_FALSE(said.contains("movies are left")) << said;
}

TEST(Triangles, AreCountedWithoutShells) {
    const TempFolder folder;
    AssetLibrary assets;
    const Job bare({folder.write("a.yaml", "objects: [{shape: box}]")}, assets);
    const Job coated({folder.write("b.yaml", "objects: [{shape: box, layers: [force_field]}]")}, assets);
    const size_t triangles = bare.renderer().summary().triangles;
    EXPECT_EQ(coated.renderer().summary().triangles, triangles);
    EXPECT_EQ(coated.renderer().subject("", "").second, triangles);
}

TEST(Estimates, CountNoFfmpegForASpriteSheet) {
    const TempFolder folder;
    AssetLibrary assets;
    Job job({folder.write("a.yaml",
                          "objects: [{shape: box}]\nframes: 1-2\nrender: {size: 16, denoise: false}\noutput: a.json")},
            assets);
    EXPECT_EQ(estimate_job(job).encoder_bytes, 0);
}

TEST(FoundFrames, MatchThePatternExactly) {
    const TempFolder folder;
    for (const char* name :
         {"a.-001.png", "a.0000.png", "a.0001.png", "a.2.png", "a.0002.exr", "b.0002.png", "a.x.png"}) {
        folder.write(name, "");
    }
    EXPECT_EQ(find_frames(folder / "a.####.png"), (FrameList{-1, 0, 1}));
    EXPECT_THROW(find_frames(folder / "c.####.png"), InputError);
    folder.write("a.0005.png", "");
    EXPECT_THROW(find_frames(folder / "a.####.png"), InputError);
}

TEST(ModelNames, NeverCollide) {
    EXPECT_EQ(model_names({"m/crate.glb", "fox/scene.gltf", "cat/scene.gltf", "m/rock.obj", "m/Rock.fbx"}),
              (Names{"crate", "fox-scene", "cat-scene", "rock-obj", "Rock-fbx"}));
    EXPECT_EQ(model_names({"x/m/a.glb", "y/m/a.glb", "a-1.glb"}), (Names{"a-2", "a-3", "a-1"}));
}

Names delivered(const Path& output) {
    const Store store{"shop",
                      {{"", ".mp4", Format::mp4, {192, 108}},
                       {"-card", ".png", Format::png, {42, 28}},
                       {"-icon", ".png", Format::png, {16, 16}}}};
    Names names;
    for (const Delivery& one : plan_deliveries({output}, store, std::nullopt)) {
        names.push_back(one.output.path.string() + " " + std::to_string(one.terms.size.x));
    }
    return names;
}

TEST(Deliveries, AreChosenByTheExtension) {
    EXPECT_EQ(delivered("a"), (Names{"a.mp4 192", "a-card.png 42", "a-icon.png 16"}));
    EXPECT_EQ(delivered("a.png"), (Names{"a-card.png 42", "a-icon.png 16"}));
    EXPECT_EQ(delivered("a.mp4"), Names{"a.mp4 192"});
    EXPECT_EQ(delivered("a.webm"), Names{"a.webm 192"});
    EXPECT_EQ(delivered("a.jpg"), Names{"a.jpg 42"});
    EXPECT_EQ(delivered("a.##.png"), Names{"a.##.png 192"});
}

TEST(Turntables, GoOnPastAModelThatCrashesItsImporter) {
    const TempFolder folder;
    const std::string wedge = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    const TurntableBatch batch{.models = {folder.write("crash.obj", wedge), folder.write("good.obj", wedge)},
                               .request = {.size = {16, 16}, .quality = "draft"},
                               .outputs = {folder / "{name}.png"},
                               .trial_import = {"sh", "-c", "case $0 in *crash.obj) kill -KILL $$; esac"}};
    Progress progress(ProgressStyle::none);
    std::vector<Path> made;
    EXPECT_THROW(make_turntables(
                     batch, [&](const Path& file) { made.push_back(file); }, progress, std::atomic(false)),
                 InputError);
    EXPECT_EQ(made, std::vector{folder / "good.png"});
    EXPECT_FALSE(exists(folder / "crash.png"));
}

}  // namespace
}  // namespace hoarfrost
