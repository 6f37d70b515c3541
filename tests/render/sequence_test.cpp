// A frame must not depend on how a job was split, nor a picture on whether its paths were shared.

#include <fmt/format.h>

#include "kernel/kernel.h"
#include "platform/threads.h"
#include "render/frame_renderer.h"
#include "render/stage.h"
#include "scene/load.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

const std::string growing = "frost: {progress: {keys: {1: 0, 8: 1}}}";
const std::string burning =
    "dissolve: {progress: {keys: {1: 0, 8: 0.9}}, noise_speed: 1, emission_intensity: 3, up: false}";

class Sequence : public Stage {
protected:
    static std::string scene_with(const std::string& keys) {
        return "frames: 1-8\ncamera: {position: [1, 1.5, 2], look_at: [0, 0.4, 0]}\nobjects:\n  - {shape: plane, size: "
               "4, material: {roughness: 0.2}}\n"
               "  - {shape: sphere, position: [0, 0.5, 0], " +
               keys + "}\n";
    }

    std::vector<FrameList> blocks_of(const std::string& yaml) const {
        const Scene scene = parse_scene(yaml, folder / "scene.yaml");
        AssetLibrary assets;
        return FrameRenderer(scene, assets, {}).blocks(scene.frames);
    }
};

TEST_F(Sequence, AFrameIsTheSameAloneInARangeAndOnOneThread) {
    GltfBuilder flag;
    flag.add_quad()["targets"] = {{{"POSITION", flag.add_accessor("VEC3", {0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0})}}};
    flag.add_clip("wave", 0, "weights", {0, 1}, {0, 1});
    folder.write("flag.glb", flag.glb());
    plain = false;
    const std::vector<std::string> settings{"render.size=48"};
    for (const std::string& scene :
         {scene_with("layers: [" + growing + ", " + burning + "]"),
          scene_with("rotation: {keys: {1: [0, 0, 0], 8: [0, 90, 0]}}, layers: [" + burning + "]") +
              "  - {mesh: flag.glb, animation: wave, position: [0, 0.5, 0.6]}"}) {
        std::vector<Picture> range, alone;
        with_threads(16, [&] { range = render_frames(scene, {2, 3, 5, 7}, settings); });
        with_threads(1, [&] { alone = render_frames(scene, {5}, settings); });
        EXPECT_TRUE(render_frames(scene, {5}, {settings[0], "frames=4-6"})[0].scene.pixels == alone[0].scene.pixels);
        EXPECT_TRUE(range[2].scene.pixels == alone[0].scene.pixels);
        EXPECT_FALSE(range[1].scene.pixels == alone[0].scene.pixels);
    }
}

// Each estimate is the mean of independent seeds, whose spread gives its variance.
TEST_F(Sequence, SharedAndUnsharedFramesConvergeToOnePicture) {
    constexpr int seeds = 12;
    for (const std::string& layers : {growing, burning, growing + ", " + burning, burning + ", " + growing}) {
        std::vector<double> sums[2], squares[2];
        for (int shared = 0; shared < 2; ++shared) {
            for (int seed = 0; seed < seeds; ++seed) {
                size_t index = 0;
                for (const Picture& picture :
                     render_frames(scene_with("layers: [" + layers + "]"), {1, 3, 6, 8},
                                   {fmt::format("render.share_frames={}", shared == 1),
                                    fmt::format("render.seed={}", 2 * seed + shared), "render.size=16",
                                    "environment={color: [0.5, 0.5, 0.5]}"})) {
                    for (const vec4& pixel : shrunk(picture.scene, 4).pixels) {
                        if (seed == 0) sums[shared].push_back(0), squares[shared].push_back(0);
                        sums[shared][index] += pixel.g;
                        squares[shared][index++] += static_cast<double>(pixel.g) * pixel.g;
                    }
                }
            }
        }
        double mean_square_z = 0;
        for (size_t i = 0; i < sums[0].size(); ++i) {
            const double spread =
                squares[0][i] + squares[1][i] - (sums[0][i] * sums[0][i] + sums[1][i] * sums[1][i]) / seeds;
            const double z = (sums[0][i] - sums[1][i]) / seeds / std::sqrt(spread / (seeds * (seeds - 1)) + 1e-12);
            EXPECT_LT(std::abs(z), 5.5) << layers;
            mean_square_z += z * z / static_cast<double>(sums[0].size());
        }
        EXPECT_LT(mean_square_z, 1.9) << layers;
    }
}

TEST_F(Sequence, BlocksFollowWhatCanBeShared) {
    const auto sizes = [&](const std::string& keys) {
        std::vector<size_t> found;
        for (const FrameList& block : blocks_of("frames: 1-40\nobjects: [{shape: box, " + keys + "}]"))
            found.push_back(block.size());
        return found;
    };
    using Sizes = std::vector<size_t>;
    EXPECT_EQ(sizes("layers: [frost]"), Sizes{40});
    EXPECT_EQ(sizes("layers: [frost: {frost_amount: {keys: {1: 0, 40: 1}}}]"), (Sizes{16, 16, 8}));
    EXPECT_EQ(sizes("layers: [frost: {frost_amount: {keys: {1: 0, 34: 1}}}]"), (Sizes{16, 9, 9 + 6}));
    EXPECT_EQ(sizes("layers: [frost: {frost_amount: {keys: {1: 0, 11: 1}, repeat: ping_pong}}]"), Sizes{40});
    EXPECT_EQ(sizes("layers: [dissolve]"), (Sizes{6, 6, 6, 6, 6, 6, 4}));
    EXPECT_EQ(sizes("layers: [frost: {frost_scale: {keys: {1: 5, 40: 9}}}]"), Sizes(40, 1));
    EXPECT_EQ(sizes("position: {keys: {1: [0, 0, 0], 40: [1, 0, 0]}}"), Sizes(40, 1));
}

TEST_F(Sequence, InstructionSetsGiveOneFrostAndDifferOnlyByNoise) {
    passes = {pass_named("frost")};
    std::vector<Picture> pictures;
    for (const Kernel* kernel : usable_kernels()) {
        setenv("HOARFROST_ISA", kernel->name, 1);
        EXPECT_EQ(FrameRenderer::instruction_set(), kernel->name);
        pictures.push_back(render_frames(scene_with("layers: [" + growing + ", " + burning + "]"), {4})[0]);
        EXPECT_LT(largest_difference(pass_of(pictures.back(), pass_named("frost")),
                                     pass_of(pictures[0], pass_named("frost"))),
                  1e-3);
        EXPECT_LT(mean_difference(pictures.back().scene, pictures[0].scene), 1e-3);
    }
    unsetenv("HOARFROST_ISA");
}

}  // namespace
}  // namespace hoarfrost::testing
