#include "core/frames.h"

#include <array>
#include <cstdio>
#include <set>

#include "core/error.h"
#include "core/property.h"
#include "platform/installation.h"

namespace hoarfrost {
namespace {

using testing::expect_property;

std::string refusal(const std::string& text) {
    try {
        parse_frames(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(Frames, ReadsEveryForm) {
    EXPECT_EQ(parse_frames("7"), FrameList{7});
    EXPECT_EQ(parse_frames("1-3"), (FrameList{1, 2, 3}));
    EXPECT_EQ(parse_frames("1..3"), (FrameList{1, 2, 3}));
    EXPECT_EQ(parse_frames("1-6x2"), (FrameList{1, 3, 5}));
    EXPECT_EQ(parse_frames(" 10 - 11, 5,010 "), (FrameList{5, 10, 11}));
    EXPECT_EQ(parse_frames("-3--2,-1..1"), (FrameList{-3, -2, -1, 0, 1}));
    EXPECT_EQ(parse_frames("1-100000").size(), 100'000U);
}

TEST(Frames, RefusesWithTheReason) {
    const std::vector<std::pair<std::string, std::string>> cases{{"1-60:2", "farm tools"},
                                                                 {"60-1", "write 1-60"},
                                                                 {"1-9x0", "step"},
                                                                 {"0-100000", "limit"},
                                                                 {"1-60000,70000-130000", "limit"},
                                                                 {"99999999999", "go from"},
                                                                 {"", "expected"},
                                                                 {"1,", "expected"},
                                                                 {"1.5", "expected"},
                                                                 {"1 2", "expected"},
                                                                 {"5x2", "expected"},
                                                                 {"1-", "expected"}};
    for (const auto& [text, reason] : cases) EXPECT_NE(refusal(text).find(reason), std::string::npos) << text;
}

TEST(Frames, FormatsCompactly) {
    EXPECT_EQ(format_frames({1, 2, 3, 5, 10, 12, 14, 20, 21}), "1-3,5,10-14x2,20-21");
    EXPECT_EQ(format_frames({-5, -4}), "-5--4");
    EXPECT_EQ(format_frames({}), "");
}

TEST(Frames, AnySetSurvivesFormatting) {
    expect_property([] {
        const auto set = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(-40, 40)));
        const std::set<int> sorted(set.begin(), set.end());
        const FrameList frames(sorted.begin(), sorted.end());
        RC_ASSERT(parse_frames(format_frames(frames)) == frames);
    });
}

TEST(Frames, ARangeHoldsEveryStepUpToItsEnd) {
    expect_property([] {
        const int first = *rc::gen::inRange(-200, 200);
        const int last = first + *rc::gen::inRange(0, 200);
        const int step = *rc::gen::inRange(1, 20);
        FrameList expected;
        for (int frame = -200; frame <= last; ++frame) {
            if (frame >= first && (frame - first) % step == 0) expected.push_back(frame);
        }
        RC_ASSERT(parse_frames(std::to_string(first) + "-" + std::to_string(last) + "x" + std::to_string(step)) ==
                  expected);
    });
}

TEST(Patterns, NumberFramesAsPrintfDoes) {
    for (const int frame : {-12, 0, 7, 123456}) {
        std::array<char, 32> expected{};
        std::snprintf(expected.data(), expected.size(), "out/a.%04d.png", frame);
        for (const char* pattern : {"out/a.####.png", "out/a.%04d.png", "out/a.$F4.png"}) {
            EXPECT_EQ(frame_path(pattern, frame), expected.data());
        }
    }
    EXPECT_EQ(frame_path("a%d.png", 7), "a7.png");
    EXPECT_EQ(frame_path("a$F.png", 7), "a7.png");
}

TEST(Patterns, LeaveOtherTextAlone) {
    EXPECT_EQ(frame_path("a#b/100%d/take#2.###.v#1.png", 7), "a#b/100%d/take#2.007.v#1.png");
    for (const char* name : {"a#b/still.png", "100%.png", "100%done.png", "my%20dog.png", "$FILE.png", "a%"}) {
        EXPECT_FALSE(has_frame_number(name)) << name;
        EXPECT_EQ(frame_path(name, 7), name);
    }
}

TEST(Patterns, EscapedTextComesBackAsItWas) {
    expect_property([] {
        const auto name = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("#%$Fd04a\\")));
        RC_ASSERT(frame_path(escape_pattern(name) + ".##.png", 3).string() == name + ".03.png");
        RC_ASSERT(!has_frame_number(escape_pattern(name) + ".png"));
    });
}

TEST(DataFolder, HoldsThePresets) { EXPECT_TRUE(std::filesystem::is_directory(data_folder() / "materials")); }

}  // namespace
}  // namespace hoarfrost
