#include <gif_lib.h>

#include <numeric>
#include <random>

#include "helpers.h"
#include "output/movie/movie.h"
#include "platform/process.h"

namespace hoarfrost::testing {
namespace {

// A GIF as giflib decodes it and a browser composes it.
struct Played {
    std::vector<Frame> frames;
    std::vector<int> delays;
    std::vector<int> stored_pixels;
    bool local_palettes = false;

    explicit Played(const Path& file) {
        GifFileType* gif = DGifOpenFileName(file.c_str(), nullptr);
        if (gif == nullptr || DGifSlurp(gif) != GIF_OK) throw std::runtime_error("giflib cannot read " + file.string());
        Frame canvas(gif->SWidth, gif->SHeight);
        for (int i = 0; i < gif->ImageCount; ++i) {
            GraphicsControlBlock control{};
            DGifSavedExtensionToGCB(gif, i, &control);
            const GifImageDesc& rect = gif->SavedImages[i].ImageDesc;
            const GifByteType* index = gif->SavedImages[i].RasterBits;
            const ColorMapObject* palette = rect.ColorMap != nullptr ? rect.ColorMap : gif->SColorMap;
            for (int y = rect.Top; y < rect.Top + rect.Height; ++y) {
                for (int x = rect.Left; x < rect.Left + rect.Width; ++x, ++index) {
                    const GifColorType color = palette->Colors[*index];
                    if (*index != control.TransparentColor) canvas.at(x, y) = {color.Red, color.Green, color.Blue, 255};
                }
            }
            frames.push_back(canvas);
            delays.push_back(control.DelayTime);
            stored_pixels.push_back(rect.Width * rect.Height);
            local_palettes = local_palettes || rect.ColorMap != nullptr;
            for (int y = rect.Top; control.DisposalMode == DISPOSE_BACKGROUND && y < rect.Top + rect.Height; ++y) {
                std::fill_n(&canvas.at(rect.Left, y), rect.Width, Rgba8(0));
            }
        }
        DGifCloseFile(gif, nullptr);
    }

    int centiseconds() const { return std::accumulate(delays.begin(), delays.end(), 0); }
};

class Gif : public ::testing::Test {
protected:
    TempFolder folder;
    OutputSpec spec{.path = folder / "out/movie.gif"};
    Written written;

    Played encode(const Sequence& sequence, const MovieOptions& options = {}) {
        written = write_movie(sequence.files, spec, options, never);
        EXPECT_EQ(written.bytes, file_size(spec.path));
        EXPECT_LE(written.bytes, spec.max_size.value_or(UINT64_MAX));
        EXPECT_EQ(entry_count(folder / "out"), 1);
        return Played(spec.path);
    }
};

// Where the source shows its backdrop, the movie must show `expected`.
int backdrop_faults(const Sequence& source, const Frame& backdrop, const Played& played, const Frame& expected) {
    int faults = 0;
    for (size_t frame = 0; frame < source.frames.size(); ++frame) {
        for (size_t i = 0; i < backdrop.pixels.size(); ++i) {
            const bool is_backdrop = source.frames[frame].pixels[i] == backdrop.pixels[i];
            faults += is_backdrop && played.frames.at(frame).pixels[i] != expected.pixels[i] ? 1 : 0;
        }
    }
    return faults;
}

TEST_F(Gif, TimingIsRightAtAnyRate) {
    const Sequence sequence(folder.path(), 37, Frame(16, 16, page_color));
    for (const double fps : {0.5, 12.0, 23.976, 30.0, 50.0, 60.0, 240.0}) {
        const Played played = encode(sequence, {.fps = fps});
        const auto [shortest, longest] = std::ranges::minmax(played.delays);
        EXPECT_NEAR(played.centiseconds(), 3700 / fps, 0.5) << fps;
        EXPECT_GE(shortest, 2) << fps;
        EXPECT_LE(longest - shortest, 1) << fps;
        EXPECT_EQ(played.frames.size() == 37, fps <= 50) << fps;
    }
    EXPECT_NE(read_file(spec.path).find(std::string("NETSCAPE2.0\3\1\0\0", 15)), std::string::npos);
}

// Noise fills the dictionary many times over, and the counts cover each code size.
TEST_F(Gif, FewColoursComeBackExactly) {
    std::mt19937 random(7);
    for (const unsigned colors : {1, 2, 3, 4, 7, 8, 31, 100, 255}) {
        const Sequence sequence(folder.path(), 2, [&](float) {
            Frame frame(150, 131);
            for (Rgba8& pixel : frame.pixels) {
                const unsigned pick = random() % colors;
                pixel = Rgba8(pick, pick * 37, 255 - pick, 255);
            }
            return frame;
        });
        const Played played = encode(sequence);
        for (int i = 0; i < 2; ++i) EXPECT_TRUE(played.frames.at(i).pixels == sequence.frames[i].pixels) << colors;
    }
}

TEST_F(Gif, FitsALimitWithThePageExactAndLessErrorThanFfmpeg) {
    const Frame page(128, 96, page_color);
    const Sequence sequence(folder.path(), 30, page);
    const Path theirs = folder / "ffmpeg.gif";
    ASSERT_EQ(run_process({"ffmpeg", "-i", folder / "f.%04d.png", "-lavfi",
                           "split[a][b];[a]palettegen=32[p];[b][p]paletteuse=none", theirs},
                          never)
                  .status,
              0);
    spec.max_size = file_size(theirs);
    const Played played = encode(sequence);
    EXPECT_GT(written.bytes, *spec.max_size * 9 / 10);
    EXPECT_HOLDS(written.given_up, "texture");
    EXPECT_FALSE(played.local_palettes);
    EXPECT_EQ(backdrop_faults(sequence, page, played, page), 0);
    EXPECT_LT(rms_error(sequence.frames, played.frames), rms_error(sequence.frames, Played(theirs).frames));

    // The seam: the last frame is as true as the first, so no error has built up to jump back.
    const auto error_of = [&](int i) { return rms_error({sequence.frames[i]}, {played.frames[i]}); };
    EXPECT_NEAR(error_of(29) / error_of(0), 1, 0.2);
}

TEST_F(Gif, AStillBackdropNeverChangesAndIsNotStoredAgain) {
    Frame backdrop(160, 96);
    for (int y = 0; y < 96; ++y) {
        for (int x = 0; x < 160; ++x) backdrop.at(x, y) = Rgba8(20 + x / 2, 30 + y, 90, 255);
    }
    const Sequence sequence(folder.path(), 12, backdrop);
    encode(sequence);
    spec.max_size = written.bytes * 2 / 3;
    const Played played = encode(sequence);
    ASSERT_EQ(played.frames.size(), 12);
    for (size_t frame = 0; frame < 12; ++frame) {
        const size_t next = (frame + 1) % 12;
        EXPECT_LT(played.stored_pixels[next], next == 0 ? 160 * 96 + 1 : 160 * 96 / 2);
        int changes = 0;
        for (size_t i = 0; i < backdrop.pixels.size(); ++i) {
            const bool still = sequence.frames[frame].pixels[i] == backdrop.pixels[i] &&
                               sequence.frames[next].pixels[i] == backdrop.pixels[i];
            changes += still && played.frames[frame].pixels[i] != played.frames[next].pixels[i] ? 1 : 0;
        }
        EXPECT_EQ(changes, 0) << frame;
    }
}

// A field of 16,384 colours cannot be matched by 255, so only dither can keep its local means.
TEST_F(Gif, SlopesAreDitheredNotBanded) {
    Frame slope(256, 256);
    for (int y = 0; y < 256; ++y) {
        for (int x = 0; x < 256; ++x) slope.at(x, y) = Rgba8(x / 2, y / 2, 90, 255);
    }
    const Played played = encode(Sequence(folder.path(), 2, [&](float) { return slope; }));
    EXPECT_TRUE(played.frames[0].pixels == played.frames[1].pixels);
    EXPECT_EQ(played.stored_pixels[1], 1);
    double squares = 0;
    for (int block = 0; block < 64 * 64; ++block) {
        vec3 miss(0);
        for (int i = 0; i < 16; ++i) {
            const ivec2 at(block % 64 * 4 + i % 4, block / 64 * 4 + i / 4);
            miss += (vec3(played.frames[0].at(at.x, at.y)) - vec3(slope.at(at.x, at.y))) / 16.0f;
        }
        squares += glm::dot(miss, miss);
    }
    const double banded = 2 * 8 * 8 / 12.0;  // the mean square error of cells 8 levels wide in two channels
    EXPECT_LT(squares / (64 * 64), banded / 4);
}

TEST_F(Gif, TransparencyLeavesNoTrails) {
    const Frame clear(96, 64);
    const Sequence sequence(folder.path(), 10, [&](float phase) {
        return phase < 0.9f ? ball_over(clear, std::max(phase, 0.2f)) : clear;  // stands, moves and vanishes
    });
    for (int pass = 0; pass < 2; ++pass) {
        const Played played = encode(sequence);
        for (size_t i = 0; i < 10; ++i) {
            EXPECT_TRUE(std::ranges::equal(played.frames.at(i).pixels, sequence.frames[i].pixels, [](Rgba8 a, Rgba8 b) {
                return a.a == b.a;
            })) << i;
        }
        EXPECT_EQ(played.stored_pixels[1], 1);
        spec.max_size = written.bytes * 2 / 3;
    }
}

TEST_F(Gif, TightLimitsCostFramesThenSizeButNeverTime) {
    const Sequence sequence(folder.path(), 24, Frame(128, 96, page_color));
    spec.max_size = 5000;
    const Played small = encode(sequence);
    EXPECT_EQ(small.centiseconds(), 96);
    EXPECT_EQ(small.frames[0].pixels[0], page_color);
    EXPECT_HOLDS(written.given_up, "12 frames instead of 24");
    EXPECT_HOLDS(written.given_up, "instead of 128x96");
    spec.keep_dimensions = true;
    EXPECT_EQ(size_of(encode(sequence).frames[0]), ivec2(128, 96));
}

TEST_F(Gif, AnImpossibleLimitSaysWhatWouldFit) {
    const Sequence sequence(folder.path(), 30, Frame(64, 48, page_color));
    spec.max_size = 100;
    const std::string message = message_of<InputError>([&] { encode(sequence); });
    EXPECT_EQ(entry_count(folder / "out"), 0);
    const size_t start = message.find("would fit is ") + 13;
    spec.max_size = parse_byte_size(message.substr(start, message.find(',', start) - start));
    EXPECT_EQ(encode(sequence).centiseconds(), 120);
}

TEST_F(Gif, AStoresSizeIsPaddedWithThePage) {
    const Sequence sequence(folder.path(), 3, Frame(64, 64, page_color));
    const Frame frame = encode(sequence, {.size = {63, 40}}).frames[0];
    EXPECT_EQ(size_of(frame), ivec2(63, 40));
    for (int y = 0; y < 40; ++y) {
        for (int x = 0; x < 20; ++x) ASSERT_EQ(frame.at(x, y), page_color);
    }
    EXPECT_GT(frame.at(37, 20).r, 100);
    EXPECT_EQ(size_of(encode(sequence, {.size = {100, 0}}).frames[0]), ivec2(100, 100));
}

}  // namespace
}  // namespace hoarfrost::testing
