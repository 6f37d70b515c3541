#include <OpenImageIO/imageio.h>

#include "core/hash.h"
#include "fixture.h"

namespace hoarfrost::testing {

std::string encode_image(const std::string& name, int width, int channels, const std::vector<float>& values, int bits) {
    const TempFolder folder;
    OIIO::ImageSpec spec(width, static_cast<int>(values.size()) / width / channels, channels,
                         bits == 8    ? OIIO::TypeUInt8
                         : bits == 16 ? OIIO::TypeUInt16
                                      : OIIO::TypeFloat);
    spec["oiio:UnassociatedAlpha"] = 1;
    if (channels == 2) spec.alpha_channel = 1;
    if (name == "cmyk.tif") spec["tiff:ColorSpace"] = "CMYK";
    const auto output = OIIO::ImageOutput::create(name);
    EXPECT_TRUE(output->open(folder / name, spec) && output->write_image(OIIO::TypeFloat, values.data()) &&
                output->close());
    return read_file(folder / name);
}

namespace {

using namespace std::string_view_literals;

class Images : public Assets {
protected:
    const Texture& texture(const std::string& name, std::string_view bytes, TextureRole role = TextureRole::color) {
        return decoded(library.texture(write(name, bytes), role));
    }
};

TEST_F(Images, EveryLayoutBecomesStraightRgba) {
    const auto texel = [&](const std::string& name, const std::vector<float>& pixel, int bits = 8) {
        return texture(name, encode_image(name, 1, static_cast<int>(pixel.size()), pixel, bits)).texels.at(0);
    };
    EXPECT_EQ(texel("grey.png", {0.2f}), 0xff333333);
    EXPECT_EQ(texel("grey-alpha.png", {0.2f, 0.4f}), 0x66333333);
    EXPECT_EQ(texel("deep.png", {0.2f, 0.4f, 0.6f}, 16), 0xff996633);
    EXPECT_EQ(texel("clear.png", {0.2f, 0.4f, 0.6f, 0}), 0x00996633);
    EXPECT_EQ(texel("half.tga", {0.2f, 0.4f, 0.6f, 0.4f}), 0x66996633);
    EXPECT_EQ(texel("palette.gif", {1, 0, 1}), 0xffff00ff);
    EXPECT_EQ(texel("cmyk.tif", {1, 0, 1}), 0xffff00ff);
    EXPECT_EQ(texel("premultiplied.exr", {0.4f, 0, 0, 0.4f}, 32), 0x660000ff);
}

TEST_F(Images, WebpKeepsColourUnderAlpha) {
    // One lossless pixel of (200, 100, 50, 128).
    constexpr auto webp =
        "RIFF\036\000\000\000WEBPVP\070L\021\000\000\000\057\000\000\000\020\007P\262\042W\246\200\201\210\350\177\000\000"sv;
    EXPECT_EQ(texture("a.webp", webp).texels.at(0), 0x803264c8);
    expect_error([&] { texture("cut.webp", webp.substr(0, 24)); }, "cut.webp", "truncated");
}

TEST_F(Images, AWrongExtensionIsHarmless) {
    EXPECT_EQ(texture("really-png.jpg", encode_image("a.png", 1, 3, {1, 0, 0})).texels.at(0), 0xff0000ff);
}

TEST_F(Images, LevelsAverageInLinearLightByRole) {
    const std::string checker = encode_image("a.png", 2, 1, {0, 1, 1, 0});
    EXPECT_EQ(texture("a.png", checker, TextureRole::color).texels.back() & 255, 188);
    EXPECT_EQ(texture("a.png", checker, TextureRole::data).texels.back() & 255, 128);
    const Texture& odd = texture("a.png", encode_image("a.png", 5, 1, {0, 0, 0, 0, 1}), TextureRole::data);
    EXPECT_EQ(odd.level_offsets, (std::vector{0, 5, 7}));
    EXPECT_EQ(odd.texels.at(6) & 255, 85);
    EXPECT_FALSE(odd.has_alpha);
}

TEST_F(Images, FloatColourKeepsItsRange) {
    const Texture& bright = texture("a.exr", encode_image("a.exr", 1, 3, {8, 4, 0}, 32));
    EXPECT_EQ(bright.gains.at(0), 8);
    EXPECT_EQ(bright.texels.at(0), 0xff00bcff);
}

TEST_F(Images, EnvironmentsAreLinearFiniteAndPositive) {
    const auto hdr =
        library.environment(write("a.exr", encode_image("a.exr", 2, 3, {NAN, -1, 70, infinity, 0, 0}, 32)));
    library.decode();
    EXPECT_EQ(hdr->at(0, 0), vec4(0, 0, 70, 1));
    EXPECT_EQ(hdr->at(1, 0), vec4(65504, 0, 0, 1));
    EXPECT_NEAR(decoded(library.environment(write("a.png", encode_image("a.png", 1, 1, {0.6f})))).at(0, 0).g, 0.31855f,
                1e-4f);
}

TEST_F(Images, BadOnesAreNamed) {
    std::vector<float> ramp(size_t{64} * 64 * 3);
    for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i * i % 251) / 251;
    for (const std::string name : {"cut.png", "cut.jpg", "cut.tga", "cut.hdr", "cut.exr", "cut.bmp"}) {
        const std::string whole = encode_image(name, 64, 3, ramp);
        expect_error([&] { texture(name, whole.substr(0, whole.size() * 3 / 4)); }, name, "truncated");
    }
    expect_error([&] { texture("junk.png", "this is not an image"); }, "junk.png", "corrupt");
    expect_error([&] { texture("empty.png", ""); }, "empty.png", "empty");
    expect_error([&] { texture("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n"); }, "huge.hdr",
                 "limit");
    expect_error([&] { decoded(library.environment(folder / "absent.hdr")); }, "absent.hdr", "No such file");
}

TEST_F(Images, OneThatChangesAfterItWasHashedIsNeverUsed) {
    const Path file = write("a.png", encode_image("a.png", 1, 1, {1}));
    const auto texture = library.texture(file, TextureRole::data);
    EXPECT_EQ(library.hash_of(file), hash_text(read_file(file)));
    EXPECT_TRUE(texture->texels.empty());
    folder.write(file, encode_image("a.png", 1, 1, {0}));
    EXPECT_THROW(library.decode(), IoError);
}

TEST_F(Images, AFileIsReadOnce) {
    const Path file = write("a.png", encode_image("a.png", 1, 1, {1}));
    EXPECT_EQ(library.texture(file, TextureRole::data), library.texture(file, TextureRole::data));
    EXPECT_TRUE(decoded(library.texture(file, TextureRole::color)).srgb);
    EXPECT_EQ(library.files_read(), std::vector{file});
}

TEST_F(Assets, ShapesHaveTheirFormulasAreaAndVolumeAndTrueFrames) {
    for (const auto& [shape, area, volume] : std::vector<std::tuple<Shape, float, float>>{
             {Shape::plane, 1, 0},
             {Shape::box, 6, 1},
             {Shape::sphere, pi, pi / 6},
             {Shape::cylinder, 1.5f * pi, pi / 4},
             {Shape::torus, 4 * pi * pi * 0.35f * 0.15f, 2 * pi * pi * 0.35f * 0.15f * 0.15f}}) {
        const Primitive& primitive = first(*library.shape(shape));
        const auto &positions = primitive.vertices.positions, &normals = primitive.vertices.normals;
        const auto& tangents = primitive.vertices.tangents;
        glm::dvec2 sums(0);
        for (const uvec3 t : primitive.triangles) {
            const vec3 face = glm::cross(positions[t.y] - positions[t.x], positions[t.z] - positions[t.x]);
            sums += glm::dvec2(glm::length(face) / 2, glm::dot(face, positions[t.x]) / 6);
            ASSERT_GT(glm::dot(glm::normalize(face), normals[t.x]), 0.99f);
            // Along an edge, the frame and the UVs must agree on the way right and the way up.
            const vec3 edge = positions[t.y] - positions[t.x];
            const vec2 step = primitive.uvs[0][t.y] - primitive.uvs[0][t.x];
            const vec3 right(tangents[t.x]);
            ASSERT_GT(glm::dot(edge, right * step.x - glm::cross(normals[t.x], right) * tangents[t.x].w * step.y), 0);
        }
        EXPECT_NEAR(sums.x, area, 0.002f * area);
        EXPECT_NEAR(sums.y, volume, 0.003f * volume);
    }
    EXPECT_EQ(first(*library.shape(Shape::plane)).vertices.normals[0], vec3(0, 1, 0));
}

}  // namespace
}  // namespace hoarfrost::testing
