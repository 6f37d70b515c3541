#include <random>

#include <gtest/gtest.h>

#include "kernel/kernel.h"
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

}  // namespace
}  // namespace hoarfrost::testing
