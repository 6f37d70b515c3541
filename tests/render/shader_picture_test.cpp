// Against what Godot drew of tests/data/shaders/.

#include <fmt/format.h>

#include "platform/files.h"
#include "render/stage.h"
#include "support/original_shaders.h"

namespace hoarfrost::testing {
namespace {

const Path test_shaders = HOARFROST_SOURCE_DIR "/tests/data/shaders";

std::vector<std::string> drawn_by_godot() {
    std::vector<std::string> names;
    for (const Path& file : list_folder(test_shaders / "pictures")) names.push_back(file.stem().string());
    return names;
}

// The sum of the differences in some channels, as a share of the sum of what is expected.
float relative_error(const Image& found, const Image& expected, vec4 channels) {
    double error = 0, sum = 1e-3;
    for (size_t i = 0; i < expected.pixels.size(); ++i) {
        error += glm::dot(glm::abs(found.pixels[i] - expected.pixels[i]), channels);
        sum += glm::dot(expected.pixels[i], channels);
    }
    return static_cast<float>(error / sum);
}

class GodotsPicture : public Stage, public ::testing::WithParamInterface<std::string> {};

TEST_P(GodotsPicture, IsOursWithinThreePercent) {
    const Path material = test_shaders / (GetParam() + ".tres");
    passes = {Pass::albedo};
    const Picture picture = render_frames(
        fmt::format("fps: 25\ncamera: {{position: [1, 1.4, 2.8], look_at: [-0.1, 0.5, 0.2], fov: 32}}\n"
                    "environment: {{color: '#000'}}\nbackground: transparent\n"
                    "objects: [{{mesh: '{}', position: [-0.1, 0.5, 0.2], rotation: [22.918, 40.107, -11.459], "
                    "scale: 1.2, material: '{}'}}]",
                    (test_shaders / "pebble.glb").string(),
                    (is_file(material) ? material : Path(material).replace_extension(".gdshader")).string()),
        {25}, {"render.size=256", "render.samples=2", "render.bounces=0"})[0];
    const Image ours = shrunk(picture.scene, 4), both = read_exr(test_shaders / "pictures" / (GetParam() + ".exr"));
    Image flat = shrunk(pass_of(picture, Pass::albedo), 4), emission = ours, their_flat = ours;
    for (int y = 0; y < ours.height; ++y) {
        for (int x = 0; x < ours.width; ++x) {
            flat.at(x, y) += ours.at(x, y);
            emission.at(x, y) = both.at(x, y);
            their_flat.at(x, y) = both.at(x + ours.width, y);
        }
    }
    EXPECT_LT(relative_error(ours, emission, {1, 1, 1, 0}), 0.03);
    EXPECT_LT(relative_error(flat, their_flat, {1, 1, 1, 0}), 0.03);
    // Added light hides nothing, although Godot leaves the square of its ALPHA in the viewport.
    if (GetParam() == "additive") std::ranges::fill(emission.pixels, vec4(0));
    EXPECT_LT(relative_error(ours, emission, {0, 0, 0, 1}), 0.03);
}

INSTANTIATE_TEST_SUITE_P(Shaders, GodotsPicture, ::testing::ValuesIn(drawn_by_godot()),
                         [](const auto& test) { return test.param; });

using OriginalFrost = Stage;

TEST_F(OriginalFrost, AsALayerLooksLikeTheBuiltInOne) {
    if (original_shader("frost").empty()) GTEST_SKIP() << "it is not in " HOARFROST_ORIGINAL_SHADERS;
    folder.write("ice.gdshader", original_shader("frost"));
    const std::string scene = front_view + "environment: {color: '#888'}\nobjects: [{shape: sphere, material: '#a33'}]";
    const Image built_in = render(scene, {"objects.0.layers=[frost: {frost_amount: 0.5, space: mesh}]"}).scene;
    const Image run = render(scene, {fmt::format("objects.0.layers=[{{shader: '{}', uniforms: {{frost_amount: 0.5}}}}]",
                                                 (folder / "ice.gdshader").string())})
                          .scene;
    EXPECT_LT(mean_difference(run, built_in), 0.002);
    EXPECT_GT(mean_difference(run, render(scene).scene), 0.03);
}

}  // namespace
}  // namespace hoarfrost::testing
