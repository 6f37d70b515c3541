#include <random>
#include <set>

#include <gtest/gtest.h>

#include "kernel/integrator/paths.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

TEST(Queue, GivesBackEachPathOnceAndWhole) {
    std::mt19937 random(5);
    for (const int frames : {1, 5, max_block}) {
        Queue queue;
        std::multiset<uint32_t> pushed, popped;
        const auto pop = [&] {
            Paths paths;
            const Mask active = queue.pop(paths);
            for_each_lane(active, [&](int lane) { popped.insert(UInts(paths.ray.cell)[lane]); });
            EXPECT_FALSE(any(truncate(paths.weights[frames - 1].z) != paths.ray.cell));
        };
        for (uint32_t round = 0; round < 300; ++round) {
            Paths paths{};
            paths.ray.cell = UInt::lane_numbers() + round * lanes;
            paths.weights[frames - 1].z = to_float(paths.ray.cell);
            const Mask active = ((UInt(static_cast<uint32_t>(random())) >> UInt::lane_numbers()) & 1U) == 1U;
            for_each_lane(active, [&](int lane) { pushed.insert(round * lanes + lane); });
            queue.push(paths, active, frames);
            if (random() % 3 == 0 && queue.size() > 0) pop();
        }
        while (queue.size() > 0) pop();
        EXPECT_EQ(popped, pushed);
    }
}

}  // namespace
}  // namespace hoarfrost::HOARFROST_ISA
