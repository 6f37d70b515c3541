#include "output/image/still.h"

#include <random>

#include <OpenImageIO/deepdata.h>
#include <OpenImageIO/imageio.h>

#include "core/color.h"
#include "helpers.h"
#include "output/contact_sheet.h"
#include "output/image/frame_file.h"
#include "output/inspection.h"

namespace hoarfrost::testing {
namespace {

using State = Inspection::State;

struct Loaded {
    OIIO::ImageSpec spec;
    std::vector<float> values;

    explicit Loaded(const Path& file) {
        OIIO::ImageSpec config;
        config.attribute("oiio:UnassociatedAlpha", 1);
        const auto input = OIIO::ImageInput::open(file.string(), &config);
        spec = input->spec();
        values.resize(spec.image_pixels() * spec.nchannels);
        EXPECT_TRUE(input->read_image(0, 0, 0, spec.nchannels, OIIO::TypeFloat, values.data()));
    }
    float at(size_t pixel, const char* channel) const {
        return values.at(pixel * spec.nchannels + spec.channelindex(channel));
    }

    // As another program would save it.
    void save(const Path& file) const {
        const auto output = OIIO::ImageOutput::create(file.string());
        EXPECT_TRUE(output->open(file.string(), spec) && output->write_image(OIIO::TypeFloat, values.data()));
    }
};

Picture picture_of(const Image& image, bool opaque = true) {
    return {.scene = image, .display = image, .opaque = opaque};
}

Picture noise(int side) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit;
    Image image(side, side);
    for (vec4& pixel : image.pixels) pixel = {unit(random), unit(random), unit(random), 1};
    return picture_of(image);
}

Path write(const Path& file, const Picture& picture, OutputSpec spec = {}) {
    spec.path = file;
    write_still(file, picture, spec, {"abc 123"});
    return file;
}

TEST(Png, EveryLevelSurvivesAtBothDepths) {
    const TempFolder folder;
    for (const int depth : {8, 16}) {
        const int top = (1 << depth) - 1;
        Image ramp(256, (top + 1) / 256);
        for (int i = 0; i <= top; ++i) ramp.pixels[i] = vec4(vec3(srgb_to_linear(static_cast<float>(i) / top)), 1);
        const Loaded png(write(folder / "ramp.png", picture_of(ramp), {.bit_depth = depth}));
        EXPECT_EQ(png.spec.nchannels, 3);
        for (int i = 0; i <= top; ++i) ASSERT_EQ(std::lround(png.at(i, "G") * top), i);
        EXPECT_LT(read_file(folder / "ramp.png").find("sRGB"), read_file(folder / "ramp.png").find("IDAT"));
    }
}

TEST(Png, AlphaIsStraightAndJpegLiesOverWhite) {
    const TempFolder folder;
    const Picture half = picture_of(Image(8, 8, vec4(0.25f, 0, 0.5f, 0.5f)), false);
    const Loaded png(write(folder / "a.png", half));
    EXPECT_EQ(std::lround(png.at(0, "R") * 255), 188);
    EXPECT_EQ(png.at(0, "B"), 1);
    EXPECT_EQ(std::lround(png.at(0, "A") * 255), 128);
    const Loaded jpeg(write(folder / "a.jpg", half));
    EXPECT_NEAR(jpeg.at(0, "R"), (linear_to_srgb(0.5f) + 1) / 2, 0.01);
    EXPECT_NEAR(jpeg.at(0, "G"), 0.5, 0.01);
}

TEST(Exr, DataPassesAreLosslessUnderEveryCompression) {
    const TempFolder folder;
    Picture picture = noise(32);
    picture.fps = 23.976f;
    picture.scene.pixels[0].r = 1e9f;
    PassImage& ids = picture.passes[Pass::crypto_object] = {{"ids.R"}, {}, true, {{"cryptomatte/abc/name", "ids"}}};
    for (const vec4 pixel : picture.display.pixels) ids.values.push_back(pixel.g * 1e30f);
    picture.passes[Pass::first_of_layers] = {{"frost.A"}, std::vector<float>(1024, 0.5f)};
    picture.passes[Pass::depth] = {{"Z"}, std::vector<float>(1024, 1), true};

    for (const Compression compression : {Compression::piz, Compression::zip, Compression::zips, Compression::rle,
                                          Compression::none, Compression::dwaa}) {
        const Loaded exr(write(folder / "a.exr", picture,
                               {.passes = {Pass::crypto_object, Pass::first_of_layers}, .compression = compression}));
        EXPECT_EQ(exr.spec.nchannels, 6);
        EXPECT_EQ(exr.at(0, "R"), 65504);
        EXPECT_EQ(exr.at(5, "frost.A"), 0.5f);
        EXPECT_NEAR(exr.at(5, "B"), picture.scene.pixels[5].b, 1e-3);
        for (size_t i = 0; i < ids.values.size(); ++i) ASSERT_EQ(exr.at(i, "ids.R"), ids.values[i]);
        EXPECT_EQ(exr.spec.get_string_attribute("cryptomatte/abc/name"), "ids");
        EXPECT_FLOAT_EQ(exr.spec.get_float_attribute("FramesPerSecond"), 24000.0f / 1001);
        EXPECT_EQ(exr.spec.get_string_attribute("DateTime"), "");
        EXPECT_NE(exr.spec.find_attribute("chromaticities"), nullptr);
    }
    EXPECT_EQ(Loaded(write(folder / "a.exr", picture, {.bit_depth = 32})).at(0, "R"), 1e9f);
}

TEST(Exr, IsShownThroughTheViewAndKeepsItsGlow) {
    const TempFolder folder;
    Image image(2, 1, vec4(0.5f, 0.5f, 0.5f, 1));
    image.pixels[1] = {0.25f, 0, 0, 0};
    const Path file = write(folder / "a.exr", picture_of(image));
    // Over black, a browser must make 137 of it, which is 0.25 in sRGB.
    EXPECT_EQ(read_frame(file, ViewTransform({View::srgb})).pixels,
              (std::vector<Rgba8>{{188, 188, 188, 255}, {255, 0, 0, 137}}));
    EXPECT_EQ(read_frame(file, ViewTransform({View::neutral})).pixels[0].r, std::lround(255 * linear_to_srgb(0.46f)));
}

TEST(Jpeg, FitsALimitOrSaysWhatWould) {
    const TempFolder folder;
    OutputSpec spec{.path = folder / "a.jpg", .max_size = 8000, .keep_dimensions = true};
    EXPECT_HOLDS(write_still(spec.path, noise(128), spec, {}), "JPEG quality");
    EXPECT_LE(file_size(spec.path), 8000);
    EXPECT_EQ(Loaded(spec.path).spec.width, 128);
    spec.max_size = 100;
    EXPECT_HOLDS(message_of<InputError>([&] { write_still(spec.path, noise(128), spec, {}); }), "would fit");
    EXPECT_EQ(entry_count(folder.path()), 1);
}

class EachStill : public ::testing::TestWithParam<const char*> {
protected:
    TempFolder folder;
    Path file = write(folder / (std::string("-it's 100%d \"a\"?b=c") + GetParam()), noise(24));
    std::string bytes = read_file(file);

    State state_with(const std::string& content) const { return inspect(folder.write(file, content)).state; }
};
INSTANTIATE_TEST_SUITE_P(Formats, EachStill, ::testing::Values(".png", ".exr", ".jpg"));

TEST_P(EachStill, CarriesItsFingerprintAndRepeatsItsBytes) {
    EXPECT_EQ(inspect(file).state, State::ours);
    EXPECT_EQ(inspect(file).provenance.fingerprint, "abc 123");
    EXPECT_EQ(read_frame(file, ViewTransform({View::srgb})).width, 24);
    EXPECT_EQ(read_file(write(file, noise(24))), bytes);
    EXPECT_EQ(inspect(folder / "absent/a.png").state, State::missing);
}

TEST_P(EachStill, DamageIsFound) {
    EXPECT_EQ(state_with(""), State::torn);
    EXPECT_EQ(state_with(std::string(bytes.size(), '\0')), State::torn);
    for (const size_t length : {size_t{3}, size_t{60}, bytes.size() / 2, bytes.size() - 1}) {
        EXPECT_EQ(state_with(bytes.substr(0, length)), State::torn) << length;
    }
    for (size_t at = 0; at < bytes.size(); at += 1 + at / 4) {
        std::string changed = bytes;
        changed[at] ^= 1;
        EXPECT_NE(state_with(changed), State::ours) << at;
    }
    // As a failing disk leaves it. An EXR still decodes, so it cannot be told from one that was painted on.
    std::fill(bytes.end() - std::ssize(bytes) / 3, bytes.end(), '\0');
    EXPECT_EQ(state_with(bytes), file.extension() == ".exr" ? State::foreign : State::torn);
}

TEST_P(EachStill, SomeoneElsesOrRetouchedIsForeign) {
    Loaded image(folder.write(std::string("plain") + GetParam(), read_file(write(file, noise(64)))));
    EXPECT_EQ(state_with(bytes + "more"), State::foreign);
    std::fill_n(image.values.begin(), 500, 1.0f);
    image.save(folder / (std::string("retouched") + GetParam()));
    EXPECT_EQ(inspect(folder / (std::string("retouched") + GetParam())).state, State::foreign);

    image.spec.extra_attribs.clear();
    const Path other = folder / (std::string("other") + GetParam());
    image.save(other);
    EXPECT_EQ(inspect(other).state, State::foreign);
    EXPECT_EQ(state_with(read_file(other).substr(0, file_size(other) - 5)), State::foreign);
    EXPECT_EQ(state_with("my notes\n"), State::foreign);
}

TEST_P(EachStill, AFullDiskIsAnError) {
    const std::string message = message_of<IoError>([&] {
        const FullDisk full(500);
        write(file, noise(32));
    });
    EXPECT_HOLDS(message, file.string());
    EXPECT_EQ(read_file(file), bytes);
}

TEST(Exr, AUsersNameIsNeverTakenForTheStampNorADeepFileForATornOne) {
    const TempFolder folder;
    Picture picture = noise(8);
    const std::string name = blank_stamp({"forged"});
    picture.passes[Pass::crypto_object] = {{"ids.R"}, std::vector<float>(64), true, {{"cryptomatte/a/manifest", name}}};
    const Path file = write(folder / "a.exr", picture, {.passes = {Pass::crypto_object}});
    EXPECT_EQ(inspect(file).provenance.fingerprint, "abc 123");
    EXPECT_EQ(Loaded(file).spec.get_string_attribute("cryptomatte/a/manifest"), name);

    OIIO::ImageSpec spec(2, 2, 1, OIIO::TypeFloat);
    spec.channelnames = {"Z"};
    spec.deep = true;
    const auto output = OIIO::ImageOutput::create("deep.exr");
    ASSERT_TRUE(output->open((folder / "deep.exr").string(), spec) && output->write_deep_image(OIIO::DeepData(spec)) &&
                output->close());
    EXPECT_EQ(inspect(folder / "deep.exr").state, State::foreign);
}

TEST(ContactSheet, ShowsEachPictureAndItsLabel) {
    const auto sheet_with = [](const std::string& label) {
        std::vector<SheetCell> cells;
        cells.reserve(5);
        for (int i = 0; i < 5; ++i) cells.push_back({Frame(60, 40, Rgba8(255, 20 * i, 0, 255)), label});
        return contact_sheet(cells);
    };
    const Frame sheet = sheet_with("a label far too long for its picture = 1");
    for (int i = 0; i < 5; ++i) EXPECT_EQ(std::ranges::count(sheet.pixels, Rgba8(255, 20 * i, 0, 255)), 60 * 40);
    EXPECT_NE(sheet.pixels, sheet_with("a label far too long for its picture = 2").pixels);
    EXPECT_NE(sheet_with("").pixels, sheet_with("é").pixels);
}

}  // namespace
}  // namespace hoarfrost::testing
