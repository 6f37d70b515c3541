// How models, their animation and the camera come out.

#include <bit>

#include <fmt/format.h>

#include "core/color.h"
#include "core/error.h"
#include "post/cryptomatte.h"
#include "render/stage.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

class Models : public Stage {
protected:
    Models() { passes = {Pass::albedo, Pass::normal, Pass::depth, pass_named("frost")}; }

    Picture show(const std::string& keys = "", const std::vector<std::string>& settings = {}, int frame = 1) const {
        folder.write("model.glb", gltf.glb());
        return render_frames(front_view + "background: transparent\nobjects: [{mesh: model.glb, " + keys + "}]",
                             {frame}, settings)[0];
    }

    GltfBuilder::Json texture_of(const Image& image) {
        write_image("texture.png", image);
        return {{"index", gltf.add_texture(read_file(folder / "texture.png"))}};
    }

    void add_quad(const GltfBuilder::Json& material) { gltf.add_quad()["material"] = gltf.add("materials", material); }

    GltfBuilder gltf;
};

TEST_F(Models, TexturesAreUprightAndDecodedAsSrgb) {
    Image image(16, 16, vec4(0, 0, 0, 1));
    for (int i = 0; i < 64; ++i) image.at(i % 8, i / 8) = vec4(0.4f, 0.8f, 0.2f, 1);
    add_quad({{"pbrMetallicRoughness", {{"baseColorTexture", texture_of(image)}}}});
    const Image albedo = pass_of(show(), Pass::albedo);
    EXPECT_LT(glm::distance(vec3(albedo.at(8, 8)), Color::srgb(0.4f, 0.8f, 0.2f).rgb), 1e-4);
    EXPECT_EQ(albedo.at(24, 8) + albedo.at(8, 24), vec4(0));
}

TEST_F(Models, AFineTextureAveragesInLinearLightAndDoesNotShimmer) {
    Image checks(1024, 1024, vec4(1));
    for (int i = 0; i < 1024 * 1024; ++i) checks.pixels[i].g = static_cast<float>((i + i / 1024) % 2);
    add_quad({{"pbrMetallicRoughness", {{"baseColorTexture", texture_of(checks)}}}});
    EXPECT_LT(
        largest_difference(pass_of(show("", {"render.samples=1"}), Pass::albedo), Image(32, 32, vec4(1, 0.5f, 1, 0))),
        0.01);
}

TEST_F(Models, NormalMapsPointUpTheImageAlsoWhenMirroredAndDirectXFlipsThem) {
    add_quad({{"normalTexture", texture_of(Image(1, 1, vec4(0.6f, 0.6f, 1, 1)))}});
    const vec3 tilted = glm::normalize(vec3(0.2f, 0.2f, 1));
    const auto normal = [&](const std::string& keys) { return vec3(mean(pass_of(show(keys), Pass::normal))); };
    EXPECT_LT(glm::distance(normal(""), tilted), 1e-3);
    EXPECT_LT(glm::distance(normal("scale: [-1, 1, 1]"), tilted * vec3(-1, 1, 1)), 1e-3);
    EXPECT_LT(glm::distance(normal("normal_format: directx"), tilted * vec3(1, -1, 1)), 1e-3);
}

TEST_F(Models, TheCameraSeesThroughTheBackOfSingleSidedFacesOnly) {
    add_quad({{"name", "paint"}});
    EXPECT_EQ(mean(show("rotation: [0, 180, 0]").scene).a, 0);
    EXPECT_EQ(mean(show("scale: [-1, 1, 1]").scene).a, 1);
    EXPECT_EQ(mean(show("rotation: [0, 180, 0], materials: {paint: {double_sided: true}}").scene).a, 1);
    // Game assets make a two-sided sheet from two faces back to back.
    gltf.add("nodes", {{"mesh", 0}, {"rotation", {0, 1, 0, 0}}});
    EXPECT_EQ(mean(show().scene).a, 1);
    EXPECT_EQ(mean(show("rotation: [0, 180, 0]").scene).a, 1);
    EXPECT_THROW(show("materials: {pant: {}}"), InputError);
}

TEST_F(Models, AlphaModesCoverTheirShare) {
    add_quad(
        {{"name", "veil"}, {"alphaMode", "BLEND"}, {"pbrMetallicRoughness", {{"baseColorFactor", {1, 1, 1, 0.25}}}}});
    EXPECT_NEAR(mean(show().scene).a, 0.25, 1e-3);
    EXPECT_EQ(mean(show("materials: {veil: {alpha_cutoff: 0.3}}").scene).a, 0);
    EXPECT_EQ(mean(show("materials: {veil: {alpha_cutoff: 0.2}}").scene).a, 1);
    EXPECT_EQ(mean(show("materials: {veil: {alpha_mode: opaque}}").scene).a, 1);
}

TEST_F(Models, FrostSticksToADeformingMeshAndMotionVectorsFollowIt) {
    gltf.add_quad()["targets"] = {{{"POSITION", gltf.add_accessor("VEC3", {1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0})}}};
    gltf.add_clip("slide", 0, "weights", {0, 4}, {0, 1});
    passes.insert(Pass::motion);
    const std::string keys = "layers: [frost], animation: {clip: slide, speed: 2}";
    const Picture later = show(keys, {"camera.position.0=0.5", "camera.look_at.0=0.5"}, 26);
    EXPECT_LT(mean_difference(pass_of(later, pass_named("frost")), pass_of(show(keys), pass_named("frost"))), 1e-4);
    const float pixels_a_frame = 32 * 0.5f / 25;
    EXPECT_LT(glm::distance(mean(pass_of(later, Pass::motion)), vec4(1, 0, -1, 0) * pixels_a_frame), 1e-3);
    EXPECT_EQ(mean(show("animation: {clip: slide, loop: false}", {}, 200).scene).a, 0);
    EXPECT_EQ(mean(show("animation: slide", {}, 101).scene).a, 1);
}

TEST_F(Models, ALowPolySphereHasNoTerminatorSteps) {
    std::vector<float> positions;
    std::vector<uint32_t> indices;
    for (uint32_t i = 0; i < 12 * 9; ++i) {
        const uint32_t ring = i / 12;
        const float polar = pi * static_cast<float>(ring) / 8, turn = 2 * pi * static_cast<float>(i % 12) / 12;
        positions.insert(positions.end(),
                         {std::sin(polar) * std::sin(turn), std::cos(polar), std::sin(polar) * std::cos(turn)});
        const uint32_t next = ring * 12 + (i + 1) % 12;
        if (ring < 8) indices.insert(indices.end(), {i, i + 12, next + 12, i, next + 12, next});
    }
    gltf.add_mesh(positions, indices)["attributes"]["NORMAL"] = gltf.add_accessor("VEC3", positions);
    const Picture picture =
        show("material: " + matte_white,
             {"lights=[{type: sun, direction: [-0.96, 0, -0.28], angle: 0, intensity: 3.14159}]", "render.bounces=1"});
    Image lambert = pass_of(picture, Pass::normal);
    for (vec4& pixel : lambert.pixels)
        pixel = vec4(vec3(std::max(glm::dot(vec3(pixel), vec3(0.96f, 0, 0.28f)), 0.0f)), 1);
    EXPECT_LT(largest_difference(picture.scene, lambert), 0.05);
}

TEST_F(Models, InstancesGroupsAndFileCamerasLandWhereTheyShould) {
    gltf.add_quad();
    gltf.add("nodes", {{"camera", gltf.add("cameras", {{"name", "close"},
                                                       {"type", "perspective"},
                                                       {"perspective", {{"yfov", pi / 2}, {"znear", 0.1}}}})},
                       {"translation", {0, 0, 1}}});
    const Picture picture = show("", {"camera={from: close}"});
    EXPECT_NEAR(mean(picture.scene).a, 0.25, 1e-3);
    EXPECT_NEAR(pass_of(picture, Pass::depth).at(10, 10).x, 1, 1e-5);

    // Thirty spheres are enough triangles to be instanced. Rotation is about Z, then X, then Y.
    std::string spheres;
    for (int i = 0; i < 30; ++i) spheres += fmt::format("{{shape: sphere, size: 0.25, position: [0.25, {}, 0]}},", i);
    const Picture turned = render(
        front_view + "background: transparent\nobjects: [{rotation: [90, 90, 90], children: [" + spheres + "]}]");
    EXPECT_NEAR(mean(turned.scene, {20, 12}, {28, 20}).a, pi / 4, 0.01);
}

TEST_F(Models, TheShutterSmearsAndTheLensBlursByTheirFormulas) {
    gltf.add_quad();
    const Image smeared = show("position: {keys: {0: [0, 0, 0], 2: [1, 0, 0]}}", {"camera.shutter=1"}).scene;
    for (int x = 8; x < 24; ++x) EXPECT_NEAR(mean(smeared, {x, 0}, {x + 1, 32}).a, (x - 7.5) / 16, 0.01);

    // Halfway to the focus, the lens's disc is half its size: 8 pixels across.
    const Image blurred =
        show("position: [0.5, 0, 0], scale: [1, 3, 1]", {"camera.aperture=0.5", "camera.focus_distance=10"}).scene;
    EXPECT_EQ(mean(blurred, {0, 0}, {12, 32}).a, 0);
    EXPECT_NEAR(mean(blurred, {13, 0}, {15, 32}).a, 0.2, 0.01);
    EXPECT_EQ(mean(blurred, {20, 0}, {32, 32}).a, 1);
}

TEST_F(Models, CryptomatteNamesObjectsAndMaterialsByTheStandardHash) {
    EXPECT_EQ(murmur_hash("hello"), 0x248bfa47U);
    EXPECT_EQ(murmur_hash("The quick brown fox jumps over the lazy dog"), 0x2e4ff723U);
    add_quad({{"name", "paint"}});
    passes = {Pass::crypto_object, Pass::crypto_material};
    const Picture picture = show("name: hello, position: [0.515625, 0, 0]");
    const vec4 edge = pass_of(picture, Pass::crypto_object).at(16, 5);
    EXPECT_EQ(std::bit_cast<uint32_t>(edge.x), 0x248bfa47U);
    EXPECT_NEAR(edge.y, 0.5, 1e-3);
    EXPECT_EQ(std::bit_cast<uint32_t>(pass_of(picture, Pass::crypto_material).at(20, 5).x), murmur_hash("paint"));
}

}  // namespace
}  // namespace hoarfrost::testing
