#include <fmt/format.h>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

class Memory : public Workshop {
protected:
    void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
        GTEST_SKIP() << "the sanitizer's own memory would be measured";
#endif
    }

    double peak_megabytes(const Words& arguments) const {
        Process process(folder.path(), program(arguments));
        EXPECT_TRUE(exits(process.wait(), 0));
        return static_cast<double>(process.peak_kilobytes()) * 1024 / 1e6;
    }

    // Four textures that decode to 22 MB each.
    void write_textured_scene() const {
        std::string objects;
        for (char shade = 1; shade <= 4; ++shade) {
            folder.write(fmt::format("{:d}.pgm", shade),
                         "P5 2048 2048 255\n" + std::string(size_t{2048} * 2048, shade));
            objects += fmt::format(
                "- {{shape: box, position: [{0:d}, 0, 0], material: {{color_texture: {0:d}.pgm}}}}\n", shade);
        }
        folder.write("textured.yaml", "render: {size: 16, samples: 1}\nobjects:\n" + objects);
    }

    void write_crowd(const std::string& layer) const {
        std::string scene = "render: {size: 64, samples: 1, denoise: false}\nobjects:\n";
        for (int i = 0; i < 2500; ++i) {
            scene += fmt::format("- {{shape: box, size: {}, position: [{}, 0, {}], layers: [{}: {{progress: 0.5}}]}}\n",
                                 0.5 + i / 5000.0, i % 50, i / 50, layer);
        }
        folder.write("crowd.yaml", scene);
    }
};

TEST_F(Memory, AJobWithNothingToTraceDecodesNoTexture) {
    write_textured_scene();
    const double rendering = peak_megabytes({"render", "textured.yaml", "--set", "render.denoise=false"});
    for (const char* command : {"verify", "render"}) {
        EXPECT_LT(peak_megabytes({command, "textured.yaml", "--set", "render.denoise=false"}), rendering - 75)
            << command;
    }
}

TEST_F(Memory, EachOfManyFittedLayersTakesUnder80Kilobytes) {
    const double idle = peak_megabytes({"--version"});
    for (const char* layer : {"frost", "dissolve"}) {
        write_crowd(layer);
        EXPECT_LT(peak_megabytes({"render", "crowd.yaml"}) - idle, 2500 * 0.08) << layer;
    }
}

TEST_F(Memory, CheckIsWithinAQuarterOfThePeak) {
    write_textured_scene();
    write_crowd("dissolve");
    for (const Words& job :
         {Words{"textured.yaml", "--threads=1"},
          {"crowd.yaml", "--threads=2"},
          {"shot.yaml", "--threads=2", "--set=frames=1-20", "--set=render={size: 800, samples: 1, denoise: false}"},
          {"shot.yaml", "--threads=16", "--set=frames=1-3", "--set=render={size: 400, samples: 1}"}}) {
        const std::string said = hoarfrost(joined({"check"}, job)).out;
        const double estimate = std::stod(said.substr(said.find("memory: about ") + 14));
        EXPECT_NEAR(estimate / peak_megabytes(joined({"render", "--force"}, job)), 1, 0.25) << job.back();
    }
}

TEST_F(Memory, ManyThreadsKeepWithinWhatSlurmAllows) {
    const Words job =
        program({"render", "shot.yaml", "--threads=32", "--set=frames=1-40", "--set=camera.fov={keys: {1: 30, 40: 50}}",
                 "--set=render={size: 600, samples: 1, denoise: false}"});
    Process process(folder.path(), joined({"SLURM_MEM_PER_NODE=200"}, job));
    ASSERT_TRUE(exits(process.wait(), 0));
    EXPECT_LT(static_cast<double>(process.peak_kilobytes()) * 1024 / 1e6 - peak_megabytes({"--version"}), 200);
}

TEST_F(Memory, CheckTakesNoMoreForAHugeJob) {
    const double huge = peak_megabytes({"check", "shot.yaml", "--set", "render={size: 16384, samples: 1000000}"});
    EXPECT_LT(huge, peak_megabytes({"check", "shot.yaml"}) + 20);
}

}  // namespace
}  // namespace hoarfrost::testing
