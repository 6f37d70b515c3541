#include "gltf_fixture.h"

namespace hoarfrost::testing {
namespace {

TEST_F(Gltf, MaterialsHaveTheirDefaults) {
    const Material& absent = first_material(load());
    EXPECT_TRUE(absent.metallic == 0 && absent.color == vec3(0.6f) && absent.name == "default");
    paint("{}");
    const Material& empty = first_material(load());
    EXPECT_TRUE(empty.metallic == 1 && empty.roughness == 1 && empty.color == vec3(1) && !empty.double_sided);
    EXPECT_EQ(empty.name, "material_0");
}

TEST_F(Gltf, MaterialExtensionsArrive) {
    paint(R"({"alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}},
        "extensions": {
            "KHR_materials_unlit": {}, "KHR_materials_ior": {"ior": 2},
            "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_specular": {"specularFactor": 0.5, "specularTexture": {"index": 0}},
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 3},
            "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessTexture": {"index": 0}},
            "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessTexture": {"index": 0}}}})");
    const Material& m = first_material(load());
    EXPECT_TRUE(m.alpha_mode == AlphaMode::mask && m.unlit && m.solid);
    EXPECT_EQ((std::vector{m.alpha_cutoff, m.emission.g, m.ior, m.specular, m.transmission, m.attenuation_distance,
                           m.clearcoat, m.sheen_color.r}),
              (std::vector<float>{0.25f, 2, 2, 0.5f, 1, 3, 1, 1}));
    EXPECT_EQ((std::vector{m.metallic_texture.channel, m.roughness_texture.channel, m.specular_texture.channel,
                           m.clearcoat_roughness_texture.channel, m.sheen_roughness_texture.channel}),
              (std::vector{2, 1, 3, 1, 3}));
    EXPECT_TRUE(m.color_texture.texture->srgb && !m.metallic_texture.texture->srgb && !m.opacity_texture);
    EXPECT_EQ(m.metallic_texture.texture, m.roughness_texture.texture);
}

TEST_F(Gltf, SpecularGlossinessReplacesMetallicRoughness) {
    paint(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0, 0, 0.5],
        "specularFactor": [0, 1, 0], "glossinessFactor": 0.75, "specularGlossinessTexture": {"index": 0}}}})");
    const Material& m = first_material(load());
    EXPECT_TRUE(m.ior == 0 && m.metallic == 0 && m.glossiness && m.roughness == 0.75f && m.opacity == 0.5f);
    EXPECT_EQ(m.specular_color, vec3(0, 1, 0));
    EXPECT_EQ(m.roughness_texture.channel, 3);
}

TEST_F(Gltf, TexturesKeepTheirSamplerTransformAndUvSet) {
    paint(R"({"emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0, 1], "rotation": 1.5707963, "scale": [2, 3], "texCoord": 2}}}})");
    gltf.json["textures"][0] = R"({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}})"_json;
    gltf.add("samplers", {{"wrapS", 33071}, {"wrapT", 33648}, {"magFilter", 9728}});
    add_attribute("TEXCOORD_2", "VEC2", std::vector<float>(8, 7));
    const Model& model = load();
    const TextureSlot& slot = first_material(model).emission_texture;
    EXPECT_TRUE(slot.wrap_u == Wrap::clamp && slot.wrap_v == Wrap::mirror && slot.nearest);
    EXPECT_TRUE(near(slot.u_row, {0, 3, 0}));
    EXPECT_TRUE(near(slot.v_row, {-2, 0, 1}));
    EXPECT_EQ(first(model).uvs.at(slot.uv_set).at(0), vec2(7));
    expect_refused_with(
        "/materials/0/pbrMetallicRoughness",
        R"({"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0, "texCoord": 1}})",
        "more than two UV sets");
}

TEST_F(Gltf, VariantsFallBackToThePrimitivesMaterial) {
    paint("{}");
    gltf.add("materials", {{"name", "red"}});
    gltf.json["extensions"]["KHR_materials_variants"] = R"({"variants": [{"name": "Plain"}, {"name": "Red"}]})"_json;
    quad["extensions"]["KHR_materials_variants"] = R"({"mappings": [{"material": 1, "variants": [1]}]})"_json;
    const Model& model = load();
    EXPECT_EQ(model.variants, (std::vector<std::string>{"Plain", "Red"}));
    EXPECT_EQ(first(model).variant_materials, (std::vector{0, 1}));
}

TEST_F(Gltf, CamerasAndLightsAreConverted) {
    gltf.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 0.5235988, "znear": 1}})"_json);
    gltf.json["extensions"]["KHR_lights_punctual"] =
        R"({"lights": [{"type": "spot", "intensity": 1366, "color": [1, 0.5, 0], "spot": {"outerConeAngle": 0.5}}]})"_json;
    for (int i = 0; i < 2; ++i) {
        gltf.add("nodes", R"({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})"_json);
    }
    const Model& model = load();
    EXPECT_NEAR(model.cameras.at(0).fov, 30, 1e-4f);
    EXPECT_TRUE(near(model.lights.at(1).intensity, {2, 1, 0}));
    EXPECT_TRUE(model.lights[1].type == LightType::spot && model.lights[1].outer_angle == 0.5f &&
                model.lights[1].node == 2);
}

TEST_F(Gltf, UrisMayBeEncodedOrEmbedded) {
    paint(R"({"normalTexture": {"index": 0}})");
    const Path buffer = folder.write("a+b c.bin", gltf.binary);
    const Path image = folder.write("Textures/Ü 100%.png", encode_image("a.png", 1, 1, {1}));
    gltf.json["buffers"] = R"([{"uri": "a+b%20c.bin"}, {"uri": "data:application/gltf-buffer;base64,AwEC"}])"_json;
    gltf.json["images"][0] = {{"uri", "textures/%C3%9C%20100%25.PNG"}};
    gltf.json["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 3}};
    gltf.json["accessors"][1].update({{"componentType", 5121}, {"count", 3}});
    const Path file = folder.write("model.gltf", "\xef\xbb\xbf" + gltf.json.dump());
    EXPECT_EQ(corners(*library.model(file)).at(0), vec3(-0.5f, 0.5f, 0));
    EXPECT_EQ(library.files_read(), (std::vector{file, buffer, image}));
    EXPECT_EQ(library.model(file), library.model(file));
}

TEST_F(Gltf, AnOptionalUnknownExtensionGetsOneWarning) {
    gltf.json["extensionsUsed"] = {"VENDOR_materials_fur", "KHR_materials_sheen"};
    ::testing::internal::CaptureStderr();
    load();
    const std::string said = ::testing::internal::GetCapturedStderr();
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, "VENDOR_materials_fur", said);
    EXPECT_EQ(std::ranges::count(said, '\n'), 1);
}

TEST_F(Gltf, ReplacedMaterialsNeedNoImages) {
    paint(R"({"name": "paint", "normalTexture": {"index": 0}})");
    gltf.json["images"][0] = {{"uri", "gone.png"}};
    EXPECT_EQ(load({.own_materials = false}).materials.front().name, "paint");
}

TEST_F(Gltf, BadFilesAreNamed) {
    paint(R"({"normalTexture": {"index": 0}})");
    expect_refused_with("/extensionsRequired", R"(["KHR_texture_basisu"])", "KHR_texture_basisu");
    expect_refused_with("/asset/version", R"("1.0")", "version 1.0");
    expect_refused_with("/asset/deep", std::string(100, '[') + std::string(100, ']'), "nested");
    expect_refused_with("/buffers/0/uri", R"("gone.bin")", "'gone.bin' is missing");
    expect_refused_with("/images/0/bufferView", "0", "corrupt");
    expect_refused_with("/images/0/bufferView", "9", "buffer view index 9");
    expect_refused_with("/textures/0/source", "1", "image index 1");
    expect_refused_with("/meshes/0/primitives/0/attributes", "3", "not valid glTF");
    expect_refused("text.gltf", gltf.json.dump().substr(0, 99), "truncated");
    expect_refused("empty.glb", "", "empty");
    expect_refused("pointer.glb", "version https://git-lfs", "Git LFS");
    expect_error([&] { library.model(folder / "absent.glb"); }, "absent.glb", "No such file");
    const std::string whole = gltf.glb();
    for (size_t size = 1; size < whole.size(); size += 13)
        expect_refused("cut.glb", whole.substr(0, size), "truncated");
}

}  // namespace
}  // namespace hoarfrost::testing
