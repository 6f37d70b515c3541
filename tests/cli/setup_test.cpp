#include <gmock/gmock.h>

#include "cli/workshop.h"

namespace hoarfrost::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;

// A checkout on a machine with no denoiser and no conda, beside a file laid out as the denoiser's release is.
class DenoiserSetUp : public Workshop {
protected:
    DenoiserSetUp() {
        create_directory(folder / "scripts");
        for (const char* script : {"common.sh", "setup-denoiser.sh"}) {
            copy(Path(HOARFROST_SOURCE_DIR) / "scripts" / script, folder / "scripts");
        }
        for (const char* absent : {"cmake", "micromamba", "mamba", "conda"}) mock(absent, "exit 1\n");
        mock("uname", "echo x86_64\n");
        for (const char* file : {"bin/oidnDenoise", "include/OpenImageDenoise/oidn.hpp", "lib/libOpenImageDenoise.so",
                                 "lib/libOpenImageDenoise_core.so.2.3.3", "lib/libOpenImageDenoise_device_cpu.so.2.3.3",
                                 "lib/libOpenImageDenoise_device_cuda.so.2.3.3", "lib/libtbb.so.12",
                                 "lib/cmake/OpenImageDenoise-2.3.3/OpenImageDenoiseConfig.cmake"}) {
            folder.write(Path("oidn-2.3.3.x86_64.linux") / file, file);
        }
        run({"tar", "czf", "release.tar.gz", "oidn-2.3.3.x86_64.linux"});
        checksum = run({"sha256sum", "release.tar.gz"}).out.substr(0, 64);
    }

    // An empty checksum leaves the pinned one.
    Result set_up(const std::string& file, const std::string& sha256) const {
        return run({on_path().front(), "HOARFROST_DENOISER_URL=file://" + (folder / file).string(),
                    "HOARFROST_DENOISER_SHA256=" + sha256, "scripts/setup-denoiser.sh"});
    }

    std::string checksum;
};

TEST_F(DenoiserSetUp, KeepsTheReleasesCpuPartsWithoutItsTbb) {
    EXPECT_TRUE(exits(set_up("release.tar.gz", checksum), 0));
    EXPECT_THAT(files(".deps"),
                ElementsAre(Key("oidn/include/OpenImageDenoise/oidn.hpp"),
                            Key("oidn/lib/cmake/OpenImageDenoise-2.3.3/OpenImageDenoiseConfig.cmake"),
                            Key("oidn/lib/libOpenImageDenoise.so"), Key("oidn/lib/libOpenImageDenoise_core.so.2.3.3"),
                            Key("oidn/lib/libOpenImageDenoise_device_cpu.so.2.3.3")));
    EXPECT_EQ(set_up("gone.tar.gz", checksum).err, "");
}

TEST_F(DenoiserSetUp, StopsAtAWrongChecksum) {
    EXPECT_TRUE(exits(set_up("release.tar.gz", ""), 1, "is not 3c385230d9e6"));
    EXPECT_EQ(files(".deps"), Files());
}

TEST_F(DenoiserSetUp, GoesOnAfterAFailedDownloadAndTriesAgainNextTime) {
    EXPECT_TRUE(exits(set_up("gone.tar.gz", checksum), 0, "because the download failed"));
    EXPECT_EQ(files(".deps"), Files());
    EXPECT_TRUE(exits(set_up("release.tar.gz", checksum), 0));
    EXPECT_TRUE(has(".deps/oidn/lib/libOpenImageDenoise.so"));
}

TEST_F(DenoiserSetUp, PrefersAnInstalledOneAndThenCondasPinnedVersion) {
    mock("micromamba", "echo \"$@\" >asked\n");
    mock("cmake", "exit 0\n");
    EXPECT_EQ(set_up("release.tar.gz", checksum).err, "");
    EXPECT_FALSE(has("asked"));
    mock("cmake", "exit 1\n");
    EXPECT_EQ(set_up("release.tar.gz", checksum).err, "");
    EXPECT_THAT(read_file(folder / "asked"), HasSubstr(" openimagedenoise=2."));
}

using Libraries = Workshop;

TEST_F(Libraries, OneThatIsTooOldIsNamedWhenConfiguring) {
    folder.write("old/assimp-config.cmake", "");
    folder.write("old/assimp-config-version.cmake", "set(PACKAGE_VERSION 5.0.1)\n");
    const Result result = run({"cmake", "-S", HOARFROST_SOURCE_DIR, "-B", "build", "-G", "Ninja",
                               "-Dassimp_DIR=" + (folder / "old").string()});
    EXPECT_TRUE(exits(result, 1, "needs assimp 5.2 or later, but found 5.0.1"));
}

TEST_F(Libraries, AnEmbreeWithoutRayMasksIsRefusedBeforeAnyWork) {
    EXPECT_TRUE(exits(run(program({"render", "shot.yaml"}, preloading("embree_without_masks"))), 2, "ray masks"));
    EXPECT_FALSE(has("out"));
}

TEST_F(Libraries, OnlyABuildWithoutTheDenoiserSaysWhatThatCosts) {
    const bool lacks_it = hoarfrost({"--version"}).out.contains("no Open Image Denoise");
    for (int again = 0; again < 2; ++again) {
        const Result result = hoarfrost({"render", "shot.yaml", "--progress=none"});
        EXPECT_EQ(result.err.contains("has no denoiser"), lacks_it) << result.err;
    }
}

}  // namespace
}  // namespace hoarfrost::testing
