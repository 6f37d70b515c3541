#include <future>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "kernel/kernel.h"
#include "render/stage.h"
#include "scene/load.h"
#include "world/geometry/extent_tree.h"
#include "world/world.h"

namespace hoarfrost::testing {
namespace {

TEST(ExtentTree, FindsWhatReadingEveryPointFinds) {
    std::mt19937 random(3);
    std::normal_distribution<float> normal;
    const auto any_vector = [&] { return vec3{normal(random), normal(random), normal(random)}; };
    for (const size_t count : {1, 16, 17, 256, 5000}) {
        std::vector<vec3> points(count);
        vec3 walker(0);
        for (vec3& point : points) point = walker += any_vector();
        const ExtentTree tree(points);
        for (int trial = 0; trial < 50; ++trial) {
            const vec3 direction = any_vector();
            float furthest = -infinity;
            for (const vec3 point : points) furthest = std::max(furthest, glm::dot(direction, point));
            EXPECT_EQ(tree.furthest(direction, -infinity), furthest);
            EXPECT_EQ(tree.furthest(direction, furthest + 1), furthest + 1);
            EXPECT_GE(tree.bound(direction), furthest);
        }
    }
}

size_t stack_count(const std::string& first, const std::string& second) {
    const Scene scene = parse_scene(
        "environment: '#fff'\nobjects: [{shape: box, " + first + "}, {shape: sphere, " + second + "}]", "scene.yaml");
    AssetLibrary assets;
    return World(scene, assets, chosen_kernel().name, false).at(std::vector{1.0})->stacks.size();
}

TEST(Queues, AreSharedByEqualMaterialsAndByNoOthers) {
    const std::string keyed = "material: {roughness: {keys: {1: 0, 9: 1}}}, layers: [frost]";
    EXPECT_EQ(stack_count(keyed, keyed), 1U);
    EXPECT_EQ(stack_count("material: {color: '#f00'}", "material: {color: '#f00', metallic: 0}"), 1U);
    EXPECT_EQ(stack_count(keyed, "material: {roughness: {keys: {1: 0, 8: 1}}}, layers: [frost]"), 2U);
    const std::string fitted = "material: {}, layers: [frost: {progress: 0.5}]";
    EXPECT_EQ(stack_count(fitted, fitted), 2U);
}

class Snapshots : public ::testing::Test {
protected:
    const Scene scene = parse_scene(R"(
frames: 1-8
environment: cold
objects:
  - {shape: plane, size: 4}
  - mesh: )" HOARFROST_SOURCE_DIR R"(/scenes/assets/crate.glb
    rotation: {keys: {1: [0, 0, 0], 8: [40, 90, 0]}}
    layers: [dissolve: {progress: {keys: {1: 0.1, 8: 0.9}}, emission_intensity: 5}]
  - {shape: torus, position: [1, 0.5, 0], layers: [dissolve: {progress: 0.5, up: false}]}
)",
                                    "scene.yaml");
    AssetLibrary assets;
    World world{scene, assets, chosen_kernel().name, false};

    static Image trace(const FrameData& data) {
        const Sampling sampling{.size = ivec2(32), .min_samples = 8, .max_samples = 8};
        Film film{Image(32, 32)};
        Film* const films[] = {&film};
        const std::atomic stop = false;
        chosen_kernel().render_tile({&data, &sampling, films, ivec2(0), &stop});
        return film.color;
    }
};

TEST_F(Snapshots, MadeAndHeldTogetherAreAsThoseMadeInTurn) {
    std::vector<std::future<std::shared_ptr<const FrameData>>> together;
    for (const int frame : scene.frames) {
        together.push_back(
            std::async(std::launch::async, [this, frame] { return world.at(std::vector<double>(1, frame)); }));
    }
    for (const auto& snapshot : together) snapshot.wait();
    World other(scene, assets, chosen_kernel().name, false);
    Image before;
    for (const int frame : scene.frames) {
        const Image alone = trace(*other.at(std::vector<double>(1, frame)));
        EXPECT_TRUE(trace(*together[frame - 1].get()).pixels == alone.pixels) << frame;
        EXPECT_FALSE(std::exchange(before, alone).pixels == alone.pixels);
    }
}

TEST_F(Snapshots, LookTheSameWithoutTheirCutZone) {
    for (const int frame : scene.frames) {
        const std::shared_ptr<const FrameData> clipped = world.at(std::vector<double>(1, frame));
        FrameData whole = *clipped;
        const Bounds everywhere{vec3(-100), vec3(100)};
        whole.cut_zone = {.present = everywhere, .uncertain = everywhere};
        const Image with = trace(*clipped), without = trace(whole);
        const auto differs = [](vec4 a, vec4 b) { return glm::distance(a, b) > 1e-4f ? 1 : 0; };
        // A ray that grazes an edge may find either face, and from there its path is another.
        EXPECT_LE(
            std::inner_product(with.pixels.begin(), with.pixels.end(), without.pixels.begin(), 0, std::plus(), differs),
            1)
            << frame;
    }
}

}  // namespace
}  // namespace hoarfrost::testing
