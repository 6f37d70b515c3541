#include <map>
#include <random>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "batch/commands/render.h"
#include "output/stamp.h"
#include "support/temp_folder.h"

namespace hoarfrost {
namespace {

using Json = nlohmann::json;

// Everything in it shows in every frame, so that an edit that changes a block's values changes its pixels.
constexpr const char* first_scene = R"({
  "frames": "1-24",
  "camera": {"position": [0, 1.5, 3], "look_at": [0, 0.4, 0], "shutter": {"keys": {"21": 0, "22": 0.5, "23": 0}}},
  "environment": {"color": "#aabbcc"},
  "lights": [{"position": [1, 3, 2], "intensity": {"keys": {"17": 9, "19": 14, "21": 9}}}],
  "objects": [
    {"shape": "plane", "size": 8, "material": {"color_texture": "floor.ppm"}},
    {"shape": "box", "position": [-0.6, 0.5, 0], "material": {"color": [0.8, 0.2, 0.2]},
     "layers": [{"frost": {"progress": {"keys": {"1": 0.3, "4": 0.5, "8": 0.7}}}}]},
    {"shape": "box", "size": 0.8, "position": {"keys": {"14": [0.6, 0.4, 0], "16": [0.7, 0.5, 0], "22": [0.6, 0.4, 0]}},
     "layers": [{"dissolve": {"progress": {"keys": {"8": 0.3, "12": 0.5}}, "noise_speed": 0}}]},
    {"mesh": "a/card.obj", "position": [-1, 0, 1]},
    {"mesh": "b/card.obj", "position": [0.5, 0, 1]}],
  "render": {"size": [16, 12], "samples": 4, "denoise": false, "noise_threshold": 0,
             "exposure": {"keys": {"3": 0, "5": 0.5, "7": 0}}}
})";

class Edits : public ::testing::TestWithParam<unsigned> {
protected:
    Edits() {
        repaint_floor();
        for (const std::string place : {"a", "b"}) {
            folder.write(place + "/card.obj", "mtllib card.mtl\nusemtl m\nv 0 0 0\nv 0.6 0 0\nv 0 0.6 0\nf 1 2 3\n");
            repaint_card(place);
        }
    }

    double number(double low, double high) { return low + (high - low) * (random() % 1000) / 1000; }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[random() % choices.size()];
    }
    Json& at(const std::string& pointer) { return scene[Json::json_pointer(pointer)]; }
    void repaint_floor() { folder.write("floor.ppm", fmt::format("P3 1 1 255 {} 90 200\n", 50 + random() % 200)); }
    void repaint_card(const std::string& place) {
        folder.write(place + "/card.mtl", fmt::format("newmtl m\nKd 0.2 {} 0.3\n", number(0.1, 0.9)));
    }

    // Sets a key, turning a constant into keys that hold it up to there.
    void set_key(const std::string& pointer, const Json& fallback, const Json& value) {
        Json& track = at(pointer);
        const int frame = 2 + static_cast<int>(random() % 22);
        if (!track.is_object()) {
            const Json held = track.is_null() ? fallback : track;
            track = {{"keys", {{std::to_string(frame - 1), held}, {std::to_string(frame + 1), held}}}};
        }
        track["keys"][std::to_string(frame)] = value;
    }

    std::map<std::string, std::function<void()>> edits() {
        return {{"frost key", [&] { set_key("/objects/1/layers/0/frost/progress", 0, number(0.3, 0.7)); }},
                {"dissolve key", [&] { set_key("/objects/2/layers/0/dissolve/progress", 0, number(0.3, 0.6)); }},
                {"position key", [&] { set_key("/objects/2/position", 0, {number(0.5, 0.8), 0.4, 0}); }},
                {"light key", [&] { set_key("/lights/0/intensity", 0, number(5, 15)); }},
                {"exposure key", [&] { set_key("/render/exposure", 0, number(-1, 1)); }},
                {"roughness key", [&] { set_key("/objects/1/material/roughness", 0.5, number(0.2, 0.9)); }},
                {"camera key", [&] { set_key("/camera/fov", 36, number(34, 44)); }},
                {"colour", [&] { at("/objects/1/material/color") = {number(0.1, 0.9), 0.3, 0.3}; }},
                {"seed", [&] { at("/render/seed") = random() % 100; }},
                {"texture", [&] { repaint_floor(); }},
                {"side file", [&] { repaint_card(one_of({"a", "b"})); }},
                {"models swapped", [&] { std::swap(at("/objects/3/mesh"), at("/objects/4/mesh")); }},
                {"frame range", [&] { at("/frames") = fmt::format("{}-{}", 1 + random() % 3, 22 + random() % 5); }},
                {"name", [&] { at("/objects/1/name") = fmt::format("box {}", random()); }},
                {"default written out",
                 [&] {
                     const auto [pointer, value] =
                         one_of<std::pair<const char*, Json>>({{"/objects/0/scale", 1},
                                                               {"/objects/1/material/metallic", 0},
                                                               {"/objects/1/layers/0/frost/seed", 1},
                                                               {"/render/bounces", 32},
                                                               {"/background", "environment"},
                                                               {"/camera/up", {0, 1, 0}}});
                     at(pointer) = value;
                 }},
                {"fitted value written out", [&] {
                     const auto [pointer, value] = one_of<std::pair<const char*, Json>>(
                         {{"/objects/0/material/color", {{"linear", {0.8, 0.8, 0.8}}}},
                          {"/objects/2/layers/0/dissolve/border_height", 0.1}});
                     at(pointer) = value;
                 }}};
    }

    struct Run {
        FrameList traced;
        std::vector<FrameList> blocks;
        std::map<std::string, std::string> files;
    };

    Run render(const std::string& place, const Force& force) {
        scene["output"] = {{{"path", place + "/##.exr"}, {"bit_depth", 32}}, place + "/movie.gif"};
        AssetLibrary assets;
        Job job({folder.write("scene.yaml", scene.dump())}, assets);
        const std::atomic<bool> never = false;
        RenderPlan plan = plan_render(job, {.force = force}, never);
        std::vector<PendingFrame> untraced = plan.pending_frames;
        std::erase_if(untraced, [](const PendingFrame& pending) { return !pending.donor.empty(); });
        Run run{frames_of(untraced), job.renderer().blocks(job.frames())};
        Progress quiet(ProgressStyle::none);
        render_job(job, std::move(plan), quiet, never);
        for (const Path& file : job.files()) run.files[file.lexically_relative(folder / place)] = read_file(file);
        return run;
    }

    // Without what its stamp says.
    static std::string picture(std::string bytes) {
        restamp(bytes, {Provenance::none});
        return bytes;
    }

    testing::TempFolder folder;
    std::mt19937 random{GetParam()};
    Json scene = Json::parse(first_scene);
};
INSTANTIATE_TEST_SUITE_P(Seeds, Edits, ::testing::Values(1, 2, 3));

TEST_P(Edits, AResumedJobEqualsAFreshOneAndTracesOnlyTheBlocksThatChanged) {
    const auto kinds = edits();
    std::vector<std::string> order;
    for (const auto& kind : kinds) order.insert(order.begin() + random() % (order.size() + 1), kind.first);
    Run before = render("resumed", {});
    size_t kept = 0;
    for (const std::string& kind : order) {
        kinds.at(kind)();
        SCOPED_TRACE(kind + ": " + scene.dump());
        const Run resumed = render("resumed", {});
        const Run fresh = render("fresh", Force::all());
        for (const auto& [name, bytes] : fresh.files) ASSERT_TRUE(resumed.files.at(name) == bytes) << name;

        const auto changed = [&](int frame) {
            const std::string name = fmt::format("{:02}.exr", frame);
            return !before.files.contains(name) || picture(before.files.at(name)) != picture(fresh.files.at(name));
        };
        for (const FrameList& block : resumed.blocks) {
            // A block that has lost or gained a frame is another block, even if so small a picture does not show it.
            if (std::ranges::any_of(block, changed) || !std::ranges::contains(before.blocks, block)) continue;
            kept += block.size();
            for (const int frame : block) EXPECT_FALSE(std::ranges::binary_search(resumed.traced, frame)) << frame;
        }
        for (const auto& [name, bytes] : resumed.files) before.files[name] = bytes;
        before.blocks = resumed.blocks;
    }
    EXPECT_GT(kept, 100U) << "the edits should leave many frames alone";
}

}  // namespace
}  // namespace hoarfrost
