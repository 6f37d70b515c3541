#include "output/movie/movie.h"

#include <cstring>

#include "helpers.h"
#include "output/image/frame_file.h"
#include "output/inspection.h"
#include "platform/process.h"

namespace hoarfrost::testing {
namespace {

std::string probe(const Path& file) {
    return run_process({"ffprobe", "-v", "error", "-show_streams", "-show_format", "file:" + file.string()}, never)
        .output;
}

std::vector<Frame> decode(const Path& file, ivec2 size, const std::string& decoder) {
    const std::string raw = run_process({"ffmpeg", "-c:v", decoder, "-i", "file:" + file.string(), "-sws_flags",
                                         "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-"},
                                        never)
                                .output;
    const size_t bytes = sizeof(Rgba8) * size.x * size.y;
    std::vector<Frame> frames(raw.size() / bytes, Frame(size.x, size.y));
    for (size_t i = 0; i < frames.size(); ++i) std::memcpy(&frames[i].pixels[0].r, &raw[i * bytes], bytes);
    return frames;
}

class Movie : public ::testing::Test {
protected:
    TempFolder folder;
    Path name = folder / "-a 'b' \"c\" 100%d: é";

    Path encode(const Sequence& sequence, const char* extension, std::optional<uint64_t> limit = {}) const {
        const OutputSpec spec{.path = name.string() + extension, .max_size = limit, .keep_dimensions = true};
        write_movie(sequence.files, spec, {}, never);
        return spec.path;
    }
};

TEST_F(Movie, NoFormatGetsDelaysThatBrowsersStretch) {
    const Sequence sequence(folder.path(), 24, Frame(16, 16, page_color));
    for (const auto& [extension, frames] : {std::pair(".gif", 10), {".webp", 18}, {".apng", 18}, {".mp4", 24}}) {
        const Written written = write_movie(sequence.files, {.path = name.string() + extension}, {.fps = 120}, never);
        EXPECT_EQ(written.frames, frames) << extension;
        EXPECT_EQ(written.given_up.contains(fmt::format("{} of 24 were dropped", 24 - frames)), frames < 24);
    }
}

TEST_F(Movie, Mp4IsTaggedSrgbAndTakesOddSizes) {
    const Rgba8 green(20, 200, 60, 255);  // BT.601's matrix would move it by over 20 levels
    const Path file = encode(Sequence(name, 10, Frame(65, 47, green)), ".mp4");
    const std::string facts = probe(file);
    for (const char* fact :
         {"codec_name=h264", "pix_fmt=yuv420p", "color_space=bt709", "color_primaries=bt709",
          "color_transfer=iec61966-2-1", "width=66", "height=48", "nb_frames=10", "duration=0.400"}) {
        EXPECT_HOLDS(facts, fact);
    }
    const Rgba8 corner = decode(file, {66, 48}, "h264").at(0).at(65, 47);
    EXPECT_LE(max_component(glm::abs(vec3(corner) - vec3(green))), 3);
    EXPECT_LT(read_file(file).find("moov"), read_file(file).find("mdat"));
}

TEST_F(Movie, WebmAndApngKeepAlphaAndMp4LiesOverWhite) {
    const Sequence sequence(name, 6, Frame(65, 47));
    const std::vector<Frame> webm = decode(encode(sequence, ".webm"), {65, 47}, "libvpx-vp9");
    ASSERT_EQ(webm.size(), 6);
    EXPECT_LE(webm[0].at(0, 0).a, 1);
    EXPECT_GE(webm[0].at(42, 23).a, 254);
    const std::vector<Frame> apng = decode(encode(sequence, ".apng"), {65, 47}, "apng");
    for (int i = 0; i < 6; ++i) EXPECT_TRUE(apng.at(i).pixels == sequence.frames[i].pixels);
    EXPECT_GE(decode(encode(sequence, ".mp4"), {66, 48}, "h264").at(0).at(0, 0).g, 253);
}

// A WebP's frames are RIFF chunks named ANMF, with the milliseconds 12 bytes in.
TEST_F(Movie, WebpLastsItsTimeEvenIfItEndsOnAHold) {
    const Frame page(64, 48, page_color);
    const std::string bytes = read_file(
        encode(Sequence(name, 10, [&](float phase) { return ball_over(page, std::min(phase, 0.5f)); }), ".webp"));
    const auto number = [&](size_t at, size_t length) {
        uint32_t value = 0;
        std::memcpy(&value, &bytes.at(at), length);
        return value;
    };
    uint32_t milliseconds = 0;
    for (size_t at = 12; at < bytes.size(); at += 8 + (number(at + 4, 4) + 1) / 2 * 2) {
        if (bytes.substr(at, 4) == "ANMF") milliseconds += number(at + 20, 3);
    }
    EXPECT_EQ(milliseconds, 400);
    EXPECT_EQ(number(bytes.find("ANIM") + 12, 2), 0) << "loops for ever";
}

TEST_F(Movie, EveryFormatMeetsALimit) {
    const Sequence sequence(name, 6, Frame(96, 64, page_color));
    for (const char* extension : {".mp4", ".webm", ".webp", ".apng"}) {
        const uint64_t limit = file_size(encode(sequence, extension)) * 2 / 3;
        const uint64_t bytes = file_size(encode(sequence, extension, limit));
        EXPECT_LE(bytes, limit) << extension;
        EXPECT_GT(bytes, limit * 3 / 4) << extension;
    }
    EXPECT_EQ(decode(name.string() + ".apng", {96, 64}, "apng").at(0).at(0, 0), page_color);
}

TEST_F(Movie, EveryFormatTellsUntouchedFromTornAndEdited) {
    using enum Inspection::State;
    const Sequence sequence(name, 12, Frame(160, 120, page_color));
    for (const std::string extension : {".gif", ".mp4", ".webm", ".webp", ".apng"}) {
        SCOPED_TRACE(extension);
        const Path file = folder / ("a" + extension);
        write_movie(sequence.files, {.path = file}, {.provenance = {"abc"}}, never);
        EXPECT_EQ(inspect(file).provenance, Provenance{"abc"});
        const std::string bytes = read_file(file);
        ASSERT_GT(bytes.size(), 5000U);
        const auto state_with = [&](const std::string& content) { return inspect(folder.write(file, content)).state; };
        for (size_t length = 0; length < bytes.size(); length += 1 + length / 8) {
            EXPECT_EQ(state_with(bytes.substr(0, length)), torn) << length;
        }
        EXPECT_EQ(state_with(bytes.substr(0, bytes.size() - 1)), torn);
        EXPECT_EQ(state_with(bytes + "more"), foreign);
        std::string edited = bytes;
        edited[bytes.size() - 40] ^= 1;
        EXPECT_EQ(state_with(edited), foreign);

        // Another program's shorter movie, and what is left of one.
        const Path other = folder / ("other" + extension);
        run_process({"ffmpeg", "-f", "lavfi", "-i", "testsrc2=d=0.4:s=320x240", other}, never);
        EXPECT_EQ(inspect(other).state, foreign);
        EXPECT_EQ(state_with(read_file(other).substr(0, 5000)), foreign);
    }
}

TEST_F(Movie, OneFrameIsStampedTooAndTrimmingIsNoTear) {
    const Sequence sequence(name, 12, Frame(64, 48, page_color));
    for (const std::string extension : {".gif", ".mp4", ".webm", ".webp", ".apng"}) {
        write_movie({sequence.files[0]}, {.path = folder / ("one" + extension)}, {}, never);
        EXPECT_EQ(inspect(folder / ("one" + extension)).state, Inspection::State::ours) << extension;
    }
    // ffmpeg carries a WebM's tags over, and the stamp with them.
    run_process({"ffmpeg", "-i", "file:" + encode(sequence, ".webm").string(), "-frames:v", "3", "-c", "copy",
                 folder / "short.webm"},
                never);
    EXPECT_EQ(inspect(folder / "short.webm").reason, "was changed after hoarfrost wrote it");
}

TEST_F(Movie, AFrameThatIsNotTheJobsFailsItBeforeAnythingIsReplaced) {
    const Sequence sequence(folder.path(), 2, Frame(32, 32, page_color));
    const OutputSpec spec{.path = folder / "a.gif"};
    EXPECT_THROW(write_movie(sequence.files, spec, {.frame_fingerprints = {"test", "other"}}, never), IoError);
    EXPECT_FALSE(exists(spec.path));
    EXPECT_NO_THROW(write_movie(sequence.files, spec, {.frame_fingerprints = {"test", "test"}}, never));
}

TEST_F(Movie, BadFramesAreAllNamed) {
    const Sequence sequence(folder.path(), 8, Frame(32, 32, page_color));
    write_file(sequence.files[0], encode_png(Frame(30, 32), false, {}));
    remove(sequence.files[2]);
    write_file(sequence.files[3], "");
    resize_file(sequence.files[5], 200);
    const std::string message = message_of<InputError>([&] { encode(sequence, ".gif"); });
    for (const char* fault : {"f.0001.png is 30x32, but the others are 32x32", "f.0003.png is missing",
                              "f.0004.png is empty", "f.0006.png is damaged"}) {
        EXPECT_HOLDS(message, fault);
    }
    EXPECT_EQ(entry_count(folder.path()), 7);
}

TEST_F(Movie, AFullDiskOrAStopLeavesNothing) {
    const Sequence sequence(name, 6, Frame(96, 64, page_color));
    for (const char* extension : {".gif", ".mp4", ".webm", ".webp", ".apng"}) {
        const std::string message = message_of<IoError>([&] {
            const FullDisk full(1000);
            encode(sequence, extension);
        });
        EXPECT_HOLDS(message, name.string() + extension);
    }
    EXPECT_THROW(write_movie(sequence.files, {.path = folder / "a.gif"}, {}, std::atomic<bool>(true)), Stopped);
    EXPECT_EQ(entry_count(folder.path()), 1);
}

TEST_F(Movie, AMissingEncoderAndTooLongAMovieAreKnownBeforehand) {
    EXPECT_NO_THROW(require_encoder(Format::webm));
    const std::string search_path = std::getenv("PATH");
    setenv("PATH", folder.path().c_str(), 1);
    EXPECT_HOLDS(message_of<InputError>([] { require_encoder(Format::mp4); }), "ffmpeg");
    EXPECT_NO_THROW(require_encoder(Format::gif));
    setenv("PATH", search_path.c_str(), 1);

    EXPECT_NO_THROW(require_possible_movie(Format::gif, {8, 8}, 300, {.max_seconds = 12}));
    EXPECT_HOLDS(message_of<InputError>([] { require_possible_movie(Format::gif, {8, 8}, 301, {.max_seconds = 12}); }),
                 "at most 300 frames");
    EXPECT_THROW(require_possible_movie(Format::webp, {16384, 8}, 1, {}), InputError);
}

TEST_F(Movie, APosterIsScaledInLinearLight) {
    Frame stripes(64, 64, Rgba8(0, 0, 0, 255));
    for (size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i] = Rgba8(255);
    write_poster(folder.write("f.png", encode_png(stripes, true, {})), {.path = folder / "poster.png"},
                 {.size = {16, 16}});
    const Frame poster = read_frame(folder / "poster.png", ViewTransform({View::srgb}));
    EXPECT_EQ(size_of(poster), ivec2(16, 16));
    EXPECT_NEAR(poster.at(8, 8).g, 187.5, 0.5);
}

}  // namespace
}  // namespace hoarfrost::testing
