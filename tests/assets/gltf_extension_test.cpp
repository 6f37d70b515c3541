#include <avif/avif.h>

#include "assets/asset_files.h"
#include "assets/gltf/document.h"
#include "gltf_fixture.h"

namespace hoarfrost::testing {
namespace {

class GltfExtensions : public Gltf {
protected:
    std::string unpacked(std::string_view stream, int count, int stride, const char* filter) {
        GltfBuilder file;
        Json packed = file.json["bufferViews"][file.add_view(stream)];
        packed.update({{"mode", "ATTRIBUTES"}, {"count", count}, {"byteStride", stride}, {"filter", filter}});
        file.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] = packed;
        file.json["extensionsRequired"] = {"KHR_meshopt_compression"};
        AssetFiles files;
        return std::string(gltf::Document(file.glb(), "packed.glb", files).views.at(0));
    }
};

// tests/data/README.md gives the stream's origin.
TEST_F(GltfExtensions, TheSecondMeshoptCodecGivesBackWhatWasPacked) {
    std::vector<uint32_t> expected;
    for (uint32_t i = 0; i < 300; ++i) {
        expected.insert(expected.end(),
                        {i % 7 == 0 ? i * i % 251 : i, (i * 300 & 65535) | (60000 - i * i) << 16,
                         (i * i >> 6 & 15) << 6 | 0x40000000, (i >> 2 & 1) | i / 3 << 8 | (i * 5 & 255) << 16});
    }
    const std::string stream = read_file(HOARFROST_SOURCE_DIR "/tests/data/meshopt_v1.bin");
    EXPECT_TRUE(unpacked(stream, 300, 16, "NONE") == GltfBuilder::bytes_of(expected));
    for (const size_t length : {1, 30, 700, 1477})
        EXPECT_THROW(unpacked(stream.substr(0, length), 300, 16, "NONE"), InputError);
}

// The same encoder packed these two colours at 8 and at 12 bits.
TEST_F(GltfExtensions, TheMeshoptColourFilterGivesBackTheColours) {
    const std::array<float, 8> expected{1, 0.5f, 0.25f, 1, 0, 0.2f, 0.9f, 0.5f};
    const std::string narrow =
        unpacked(base64_decoded("of8AeQBcACEAfQAAAAAAAAAAAAAAAAAAAAAAAACQX/H/AA=="), 2, 4, "COLOR");
    const std::string wide =
        unpacked(base64_decoded("of//AGYABwBjABkAAQABAAIABQAAAAAAAAAAAAAAAAAAAAn/BQH//w8AAA=="), 2, 8, "COLOR");
    for (size_t i = 0; i < expected.size(); ++i) {
        EXPECT_NEAR(static_cast<uint8_t>(narrow[i]) / 255.0, expected[i], 2 / 255.0);
        EXPECT_NEAR((static_cast<uint8_t>(wide[2 * i]) + 256 * static_cast<uint8_t>(wide[2 * i + 1])) / 65535.0,
                    expected[i], 2 / 4095.0);
    }
}

std::string flat_avif(std::array<uint8_t, 4> rgba) {
    const std::unique_ptr<avifImage, decltype(&avifImageDestroy)> image(
        avifImageCreate(16, 16, 8, AVIF_PIXEL_FORMAT_YUV444), avifImageDestroy);
    std::vector pixels(256, rgba);
    avifRGBImage source;
    avifRGBImageSetDefaults(&source, image.get());
    source.pixels = pixels[0].data();
    source.rowBytes = 64;
    EXPECT_EQ(avifImageRGBToYUV(image.get(), &source), AVIF_RESULT_OK);
    const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder(avifEncoderCreate(), avifEncoderDestroy);
    encoder->speed = AVIF_SPEED_FASTEST;
    encoder->maxQuantizer = encoder->maxQuantizerAlpha = 0;
    avifRWData out{};
    EXPECT_EQ(avifEncoderWrite(encoder.get(), image.get(), &out), AVIF_RESULT_OK);
    std::string bytes(reinterpret_cast<const char*>(out.data), out.size);
    avifRWDataFree(&out);
    return bytes;
}

TEST_F(GltfExtensions, AnAvifTextureKeepsItsColourAndAlpha) {
    const std::string avif = flat_avif({200, 100, 50, 128});
    const int image = gltf.add("images", {{"bufferView", gltf.add_view(avif)}, {"mimeType", "image/avif"}});
    gltf.add("textures", {{"extensions", {{"EXT_texture_avif", {{"source", image}}}}}});
    gltf.json["extensionsRequired"] = {"EXT_texture_avif"};
    quad["material"] = gltf.add("materials", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"_json);
    const uint32_t texel = first_material(load()).color_texture.texture->texels.at(0);
    EXPECT_TRUE(near(vec4(texel & 255, texel >> 8 & 255, texel >> 16 & 255, texel >> 24), {200, 100, 50, 128}, 2));
    expect_refused_with("/bufferViews/4/byteLength", std::to_string(avif.size() - 9), "truncated");
}

TEST_F(GltfExtensions, TheNewerLobesAreRead) {
    paint(R"({"extensions": {
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.6, "anisotropyRotation": 1.5, "anisotropyTexture": {"index": 0}},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 700, "iridescenceThicknessTexture": {"index": 0}},
        "KHR_materials_dispersion": {"dispersion": 2},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionTexture": {"index": 0}}}})");
    const Model& model = load();
    const Material& material = first_material(model);
    EXPECT_EQ(
        vec4(material.anisotropy, material.anisotropy_rotation, material.dispersion, material.diffuse_transmission),
        vec4(0.6f, 1.5f, 2, 0.25f));
    EXPECT_EQ(vec4(material.iridescence, material.iridescence_ior, material.iridescence_thinnest,
                   material.iridescence_thickness),
              vec4(1, 1.3f, 100, 700));
    EXPECT_EQ(ivec2(material.iridescence_thickness_texture.channel, material.diffuse_transmission_texture.channel),
              ivec2(1, 3));
    EXPECT_FALSE(first(model).vertices.tangents.empty());
}

TEST_F(GltfExtensions, PointersMoveNodesTexturesLightsAndCameras) {
    paint(R"({"normalTexture": {"index": 0}})");
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] = R"([{"type": "point"}])"_json;
    gltf.add("nodes", {{"camera", gltf.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1}})"_json)},
                       {"extensions", R"({"KHR_lights_punctual": {"light": 0}})"_json}});
    gltf.add_pointer("/nodes/0/translation", "VEC3", {0, 0, 0, 4, 0, 0});
    gltf.add_pointer("/materials/0/normalTexture/extensions/KHR_texture_transform/offset", "VEC2", {0, 0, 1, 0});
    gltf.add_pointer("/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", {0, 4 * 683});
    gltf.add_pointer("/cameras/0/perspective/yfov", "SCALAR", {1, 2});
    gltf.add_pointer("/materials/0/extras/99999999999", "SCALAR", {0, 1});
    const Model& model = load();
    const Clip* clip = model.clips.data();
    EXPECT_TRUE(near(corners(model, 0, 0.25).at(0), {0.5f, -0.5f, 0}));
    const TextureSlot moved = changed(first_material(model), 0, clip, &Clip::materials, 0.25).normal_texture;
    EXPECT_TRUE(moved && moved.u_row.z == 0.25f);
    EXPECT_TRUE(near(changed(model.lights.at(0), 0, clip, &Clip::lights, 0.25).intensity, vec3(1)));
    EXPECT_NEAR(changed(model.cameras.at(0), 0, clip, &Clip::cameras, 0.25).fov, glm::degrees(1.25), 1e-3);
    const std::string place = "/animations/0/channels/1/target/extensions/KHR_animation_pointer/pointer";
    expect_refused_with(place, R"("/materials/7/alphaCutoff")", "material index 7");
    expect_refused_with(place, R"("/materials/0/emissiveFactor")", "expected 3 numbers");
    expect_refused_with(place, R"("/materials/0/normalTexture/index/deeper")", "no property");
}

}  // namespace
}  // namespace hoarfrost::testing
