#include <fmt/format.h>

#include "platform/threads.h"
#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

class MotionBlur : public Stage {
protected:
    // A black bar, some pixels wide, that crosses `travel` of a picture of 256 while the shutter is open.
    Image streak(float width, float travel) const {
        return render(
                   fmt::format(
                       "{}background: transparent\nobjects: [{{shape: box, size: [{}, 3, 0.1], material: "
                       "{{color: [0, 0, 0], specular: 0}}, position: {{keys: {{0: [{}, 0, 0], 2: [{}, 0, 0]}}}}}}]",
                       front_view, width / 8, -travel / 8, travel / 8),
                   {"camera.shutter=1", "render.size=[256, 8]", "render.noise_threshold=0.06", "render.quality=draft"})
            .scene;
    }
};

TEST_F(MotionBlur, AThinFastObjectLeavesAnEvenStreakUnderAdaptiveSampling) {
    for (const int travel : {48, 96, 192}) {
        const Image image = streak(3, static_cast<float>(travel));
        for (int x = 128 - travel / 2 + 4; x < 128 + travel / 2 - 4; x += 4)
            ASSERT_NEAR(mean(image, {x, 0}, {x + 4, 8}).a * travel / 3, 1, 0.35) << travel << " at " << x;
        EXPECT_NEAR(mean(image).a * 256, 3, 0.1) << travel;
    }
}

TEST_F(MotionBlur, APixelThatStopsEarlyHasSeenTheWholeShutter) {
    const Image image = streak(40, 16);
    for (int x = 100; x < 116; ++x) {
        EXPECT_NEAR(mean(image, {x, 0}, {x + 1, 8}).a, (x - 99.5) / 16, 0.03);
        EXPECT_NEAR(mean(image, {255 - x, 0}, {256 - x, 8}).a, (x - 99.5) / 16, 0.03);
    }
}

TEST_F(MotionBlur, IsTheSameOnAnyThreads) {
    Image few, many;
    with_threads(1, [&] { few = streak(10, 20); });
    with_threads(16, [&] { many = streak(10, 20); });
    EXPECT_TRUE(few.pixels == many.pixels);
}

}  // namespace
}  // namespace hoarfrost::testing
