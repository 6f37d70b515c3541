// What a game asset takes for granted, against the same model without the trick.

#include <gmock/gmock.h>

#include "core/error.h"
#include "render/stage.h"
#include "support/gltf_builder.h"

namespace hoarfrost::testing {
namespace {

using Json = GltfBuilder::Json;

class GameAssets : public Stage {
protected:
    GameAssets() { passes = {Pass::albedo}; }

    Picture show(const std::string& keys = "", const std::string& camera = front_view) const {
        folder.write("model.glb", gltf.glb());
        return render(camera + "environment: '#fff'\nbackground: transparent\nobjects: [{mesh: model.glb, " + keys +
                      "}]");
    }
    static vec4 centre(const Image& image) { return mean(image, {12, 12}, {20, 20}); }
    vec3 color(const std::string& keys = "") const { return centre(pass_of(show(keys), Pass::albedo)); }

    int paint(vec3 rgb, Json material = Json::object()) {
        material["pbrMetallicRoughness"].update({{"baseColorFactor", {rgb.r, rgb.g, rgb.b, 1}}, {"metallicFactor", 0}});
        return gltf.add("materials", material);
    }

    // A negative size turns it inside out.
    void add_box(float size, vec3 rgb) {
        std::vector<float> positions;
        for (int corner = 0; corner < 8; ++corner) {
            for (int axis = 0; axis < 3; ++axis) positions.push_back((corner >> axis & 1) == 1 ? size / 2 : -size / 2);
        }
        const int material = paint(rgb);
        gltf.add_mesh(positions, {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                  2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5})["material"] = material;
    }

    Json& add_card(vec3 rgb, const Json& material = Json::object()) {
        const int index = paint(rgb, material);
        gltf.add_quad()["material"] = index;
        return gltf.json["nodes"].back();
    }

    Json with_texture(const Image& image) {
        write_image("texture.png", image);
        const int index = gltf.add_texture(read_file(folder / "texture.png"));
        return {{"name", "skin"}, {"pbrMetallicRoughness", {{"baseColorTexture", {{"index", index}}}}}};
    }

    GltfBuilder gltf;
    const vec3 red{1, 0, 0}, green{0, 1, 0};
};

TEST_F(GameAssets, AnOutlineShowsAtTheRimAndKeepsNoLightOut) {
    add_box(0.75f, vec3(0.5f));
    const float bare = centre(show().scene).g;
    add_box(-0.875f, vec3(0));
    const Image toon = show().scene;
    EXPECT_NEAR(centre(toon).g, bare, 0.01);
    EXPECT_EQ(toon.at(3, 16).a, 1);
    EXPECT_LT(toon.at(3, 16).g, 0.1);
    const std::string within_it = "camera: {position: [0, 0, 0.4], look_at: [0, 0, 0], ortho_height: 0.5}\n";
    EXPECT_NEAR(centre(show("", within_it).scene).g, bare, 0.01);
}

TEST_F(GameAssets, ARoomIsLitFromOutsideAndDarkFromWithin) {
    add_box(0.5f, vec3(0.5f));
    const float bare = centre(show().scene).g;
    add_box(-4, vec3(0.5f));
    EXPECT_NEAR(centre(show().scene).g, bare, 0.01);
    EXPECT_EQ(centre(show("", "camera: {position: [0, 0, 1], look_at: [0, 0, 0]}\n").scene).g, 0);
}

TEST_F(GameAssets, SoIsARoomOfOneWallPlacedSixTimes) {
    add_box(0.5f, vec3(0.5f));
    const float bare = centre(show().scene).g;
    const int wall = add_card(vec3(0.5f))["mesh"];
    gltf.json["nodes"].erase(1);
    const float root = std::sqrt(0.5f);
    for (const auto& [place, turn] : std::vector<std::pair<Json, Json>>{{{0, 0, -2}, {0, 0, 0, 1}},
                                                                        {{0, 0, 2}, {0, 1, 0, 0}},
                                                                        {{-2, 0, 0}, {0, root, 0, root}},
                                                                        {{2, 0, 0}, {0, -root, 0, root}},
                                                                        {{0, -2, 0}, {-root, 0, 0, root}},
                                                                        {{0, 2, 0}, {root, 0, 0, root}}}) {
        gltf.add("nodes", {{"mesh", wall}, {"translation", place}, {"rotation", turn}, {"scale", {4.01, 4.01, 4.01}}});
    }
    EXPECT_NEAR(centre(show().scene).g, bare, 0.01);
    EXPECT_EQ(centre(show("", "camera: {position: [0, 0, 1], look_at: [0, 0, 0]}\n").scene).g, 0);
}

TEST_F(GameAssets, AClipChangesMaterialsVisibilityAndMorphedColoursAndUvs) {
    Image halves(2, 1, vec4(1));
    halves.at(1, 0) = {1, 1, 0, 1};
    add_card(red, with_texture(halves));
    Json& card = gltf.json["meshes"][0]["primitives"][0];
    card["attributes"]["TEXCOORD_0"] = gltf.add_accessor("VEC2", std::vector(8, 0.25f));
    card["attributes"]["COLOR_0"] = gltf.add_accessor("VEC3", std::vector(12, 1.0f));
    card["targets"][0] = {{"TEXCOORD_0", gltf.add_accessor("VEC2", std::vector(8, 1.0f))},
                          {"COLOR_0", gltf.add_accessor("VEC3", std::vector(12, -1.0f))}};
    gltf.add_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor", "VEC4", {1, 0, 1, 1, 1, 1, 1, 1});
    gltf.add_pointer("/nodes/0/weights/0", "SCALAR", {0, 1});
    gltf.add_pointer("/nodes/0/extensions/KHR_node_visibility/visible", "SCALAR", {1, 0}, "STEP");
    EXPECT_EQ(color("animation: {offset: 0}"), vec3(1, 0, 1));
    EXPECT_LT(glm::distance(color("animation: {offset: 0.5}"), vec3(0.5f, 0.25f, 0)), 0.01);
    EXPECT_EQ(centre(show("animation: {offset: 1, loop: false}").scene).a, 0);
    gltf.json["nodes"][0]["name"] = "card";
    EXPECT_EQ(centre(show("animation: {offset: 1, loop: false}, nodes: {card: {visible: true}}").scene).a, 1);
    card.erase("targets");
    passes = {Pass::motion};
    EXPECT_LT(glm::length(
                  centre(pass_of(show("position: [0.1, 0, 0], animation: {offset: 0.98, loop: false}"), Pass::motion))),
              1e-4);
    EXPECT_EQ(centre(show("animation: {offset: 1, loop: false}").scene).a, 0);
}

TEST_F(GameAssets, AProjectedTextureNeedsNoUvsAndFollowsItsSpace) {
    Image halves(2, 1, vec4(red, 1));
    halves.at(1, 0) = vec4(green, 1);
    write_image("halves.png", halves);
    gltf.add_quad()["attributes"].erase("TEXCOORD_0");
    const auto right_of_centre = [&](const std::string& space) {
        const Picture picture =
            show("position: [0.5, 0, 0], material: {color_texture: {image: halves.png, projection: " + space + "}}");
        return vec3(mean(pass_of(picture, Pass::albedo), {18, 8}, {30, 24}));
    };
    EXPECT_LT(glm::distance(right_of_centre("world"), red), 1e-6);
    EXPECT_LT(glm::distance(right_of_centre("mesh"), green), 1e-6);
}

TEST_F(GameAssets, ShellsLeaveTheShadowsAroundThemAlone) {
    const auto floor_below = [&] {
        folder.write("model.glb", gltf.glb());
        return mean(render(top_view + "environment: '#fff'\nobjects: [{shape: plane, size: 30}, {mesh: model.glb, "
                                      "position: [0, 0.7, 0]}]")
                        .scene)
            .g;
    };
    add_box(1, vec3(0));
    const float shaded = floor_below();
    add_box(-1.1f, vec3(0));
    gltf.json["meshes"][1]["primitives"][0]["material"] = 0;
    EXPECT_NEAR(floor_below(), shaded, 0.02) << "an outline that shares its body's material";
    gltf = {};
    add_box(-1, vec3(0));
    add_box(-1, vec3(0));
    gltf.json["nodes"][1]["translation"] = {7, -1, 0};
    EXPECT_NEAR(floor_below(), shaded, 0.02) << "two parts that are inside out";
}

TEST_F(GameAssets, ARoomShowsThroughGlassAndLightsWhatItHolds) {
    add_box(-4, vec3(0));
    gltf.json["materials"][0]["emissiveFactor"] = {1, 1, 1};
    folder.write("model.glb", gltf.glb());
    const std::string scene =
        front_view + "environment: '#000'\nbackground: transparent\nobjects: [model.glb, {shape: box, material: ";
    EXPECT_NEAR(centre(render(scene + matte_white + "}]", {"render.samples=256"}).scene).g, 1, 0.05);
    EXPECT_EQ(centre(render(scene + "{transmission: 1, roughness: 0}}]").scene).a, 1);
}

TEST_F(GameAssets, ADecalWinsOverItsWallInEitherOrder) {
    for (const bool decal_first : {false, true}) {
        gltf = {};
        if (!decal_first) add_card(green);
        add_card(red)["scale"] = {0.5, 0.5, 1};
        if (decal_first) add_card(green);
        EXPECT_EQ(color("rotation: [10, 20, 0]"), red);
    }
}

TEST_F(GameAssets, BackToBackFacesShowTheOneThatFacesUs) {
    add_card(red, {{"doubleSided", true}});
    add_card(green, {{"doubleSided", true}})["rotation"] = {0, 1, 0, 0};
    EXPECT_EQ(color("rotation: [10, 20, 0]"), red);
    EXPECT_EQ(color("rotation: [10, 200, 0]"), green);
}

TEST_F(GameAssets, HelpersAreLeftOutUntilAskedFor) {
    add_card(green)["name"] = "Rock_LOD0";
    add_card(red)["translation"] = {0, 0, 1};
    for (const std::string name : {"Rock_LOD1", "UCX_Rock_01", "Rock-colonly", "rock_convcolonly.001", "Spare"}) {
        gltf.json["nodes"][1]["name"] = name;
        gltf.json["nodes"][1]["extensions"]["KHR_node_visibility"]["visible"] = name != "Spare";
        EXPECT_EQ(color(), green) << name;
        EXPECT_EQ(color("nodes: {'*': {visible: true}}"), red) << name;
    }
    EXPECT_EQ(color("nodes: {'rock*': {visible: false}}"), vec3(0));
    EXPECT_THROW(color("nodes: {'tree*': {visible: false}}"), InputError);
    gltf.json["nodes"][0]["name"] = "UCX_Alone";
    EXPECT_EQ(color(), green);
}

TEST_F(GameAssets, ASmallTextureIsCrispUnlessSomethingSaysOtherwise) {
    Image halves(2, 1, vec4(1));
    halves.at(0, 0) = vec4(0, 0, 0, 1);
    add_card(vec3(1), with_texture(halves));
    const auto is_crisp = [&](const std::string& keys) { return pass_of(show(keys), Pass::albedo).at(14, 16).g == 0; };
    EXPECT_TRUE(is_crisp(""));
    EXPECT_FALSE(is_crisp("nearest: false"));
    gltf.json["textures"][0]["sampler"] = gltf.add("samplers", {{"magFilter", 9729}});
    EXPECT_FALSE(is_crisp(""));
    EXPECT_TRUE(is_crisp("nearest: true"));
    EXPECT_TRUE(is_crisp("materials: {skin: {color_texture: {nearest: true}}}"));
    EXPECT_THROW(show("material: {color_texture: {nearest: true}}"), InputError);
}

TEST_F(GameAssets, AnOverrideStandsInForAMissingTexture) {
    add_card(vec3(1), with_texture(Image(1, 1, vec4(green, 1))));
    gltf.json["images"][0] = {{"uri", "gone.png"}};
    EXPECT_THAT([&] { show(); }, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("'gone.png' is missing")));
    EXPECT_LT(glm::distance(color("materials: {skin: {color_texture: texture.png}}"), green), 1e-4);
}

TEST_F(GameAssets, AnIndexMayBeWrittenAsADecimal) {
    add_card(green);
    gltf.json["meshes"][0]["primitives"][0]["material"] = 0.0;
    gltf.json["accessors"][0]["count"] = 4.0;
    EXPECT_EQ(color(), green);
}

TEST_F(GameAssets, FramingPassesOverWhatCannotBeSeen) {
    add_box(1, green);
    const float alone = mean(show("", "").scene).a;
    add_card(red).update({{"translation", {30, 0, 0}}, {"scale", {0, 0, 0}}});
    add_card(red, {{"alphaMode", "BLEND"}})["scale"] = {50, 50, 1};
    gltf.json["materials"].back()["pbrMetallicRoughness"]["baseColorFactor"][3] = 0;
    EXPECT_NEAR(mean(show("", "").scene).a, alone, 1e-3);
}

}  // namespace
}  // namespace hoarfrost::testing
