#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "assets/named.h"
#include "gltf_fixture.h"

namespace hoarfrost::testing {
namespace {

TEST_F(Gltf, IntegerAttributesAreDecoded) {
    quad["attributes"]["POSITION"] =
        gltf.add_accessor<int16_t>("VEC4", {-3, 0, 0, 9, 3, 0, 0, 9, 3, 2, 0, 9, -3, 2, 0, 9});
    gltf.json["accessors"].back()["type"] = "VEC3";
    gltf.json["bufferViews"].back()["byteStride"] = 8;
    quad["attributes"]["NORMAL"] =
        gltf.add_accessor<int8_t>("VEC3", {0, 0, -128, 0, 0, 127, 0, 0, 127, 0, 0, 127}, true);
    quad["attributes"]["TEXCOORD_0"] = gltf.add_accessor<uint16_t>("VEC2", {0, 65535, 13107, 0, 0, 0, 0, 0}, true);
    quad["attributes"]["COLOR_0"] = gltf.add_accessor<uint8_t>("VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, true);
    quad["indices"] = gltf.add_accessor<uint8_t>("SCALAR", {0, 1, 2, 0, 2, 3});
    const Primitive& primitive = first(load());
    EXPECT_EQ(primitive.vertices.positions.at(2), vec3(3, 2, 0));
    EXPECT_EQ(primitive.vertices.normals.at(0), vec3(0, 0, -1));
    EXPECT_TRUE(near(primitive.uvs[0].at(1), {0.2f, 0}));
    EXPECT_TRUE(near(primitive.colors.at(0), {1, 0.2f, 0, 1}));
}

TEST_F(Gltf, SparseValuesReplaceDenseOnesOrZeros) {
    gltf.json["accessors"][0]["sparse"] = {
        {"count", 1},
        {"indices", {{"bufferView", gltf.add_view("\2")}, {"componentType", 5121}}},
        {"values", {{"bufferView", gltf.add_view(GltfBuilder::bytes_of<float>({7, 8, 9}))}}}};
    EXPECT_EQ(corners(load()).at(1), vec3(0.5f, -0.5f, 0));
    EXPECT_EQ(corners(load()).at(2), vec3(7, 8, 9));
    expect_refused_with("/accessors/0/sparse/count", "2", "truncated or corrupt");
    expect_refused_with("/accessors/0/count", "2", "sparse index 2 is out of range");
    gltf.json["accessors"][0].erase("bufferView");
    EXPECT_EQ(corners(load()).at(1), vec3(0));
    EXPECT_EQ(corners(load()).at(2), vec3(7, 8, 9));
}

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndLinesAreSkipped) {
    for (const auto& [mode, indices] : std::map<int, std::vector<uint16_t>>{{5, {0, 1, 3, 2}}, {6, {0, 1, 2, 3}}}) {
        quad["mode"] = mode;
        quad["indices"] = gltf.add_accessor("SCALAR", indices);
        const std::vector<vec3> points = corners(load());
        ASSERT_EQ(points.size(), 6);
        for (const int i : {0, 3}) EXPECT_EQ(glm::cross(points[i + 1] - points[i], points[i + 2] - points[i]).z, 1);
    }
    gltf.add_quad()["mode"] = 1;
    EXPECT_EQ(corners(load()).size(), 6);
    expect_refused_with("/meshes/0/primitives/0/mode", "0", "no triangles");
}

TEST_F(Gltf, PrimitivesThatShareVerticesTakeOnlyTheirOwn) {
    Json second = quad;
    second["indices"] = gltf.add_accessor<uint8_t>("SCALAR", {3, 1, 2});
    gltf.json["meshes"][0]["primitives"].push_back(second);
    const Model& model = load();
    EXPECT_EQ(model.meshes[0].primitives.at(1).vertices.positions.size(), 3);
    EXPECT_EQ(vec2(corners(model).at(6)), vec2(-0.5f, 0.5f));
}

TEST_F(Gltf, BadNormalsAreRepairedAndIdleArraysDropped) {
    add_attribute("NORMAL", "VEC3", {NAN, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 1});
    add_attribute("COLOR_0", "VEC4", std::vector<float>(16, 1));
    add_attribute("TANGENT", "VEC4", {NAN, 0, 0, 1, 0, 1, 0, -1, 1, 0, 0, 1, 0, 0, 0, 1});
    const Primitive& primitive = first(load());
    EXPECT_EQ(primitive.vertices.normals, (VertexArray<vec3>{{0, 0, 1}, {0, 0, 1}, {0, 1, 0}, {0, 0, 1}}));
    EXPECT_TRUE(primitive.colors.empty() && primitive.vertices.tangents.empty());
    const auto& tangents = first(load({.all_tangents = true})).vertices.tangents;
    EXPECT_TRUE(near(tangents.at(0), {1, 0, 0, 1}));
    EXPECT_EQ(tangents.at(1), vec4(0, 1, 0, -1));
}

TEST_F(Gltf, TangentsSplitAtAMirroredSeamOfTheNormalMapsUvSet) {
    paint(R"({"normalTexture": {"index": 0, "texCoord": 1}})");
    add_attribute("TEXCOORD_1", "VEC2", {0, 1, 1, 1, 1, 0, 1, 1});  // folded along the diagonal
    for (const bool flat : {false, true}) {
        if (flat) quad["attributes"].erase("NORMAL");
        const Primitive& primitive = first(load());
        EXPECT_EQ(primitive.vertices.positions.size(), 6);
        EXPECT_EQ(primitive.vertices.normals.empty(), flat);
        for (int corner = 0; corner < 3; ++corner) {
            EXPECT_TRUE(near(primitive.vertices.tangents.at(primitive.triangles[0][corner]), {1, 0, 0, 1}));
            EXPECT_TRUE(near(primitive.vertices.tangents.at(primitive.triangles[1][corner]), {0, 1, 0, -1}));
        }
    }
}

TEST_F(Gltf, TangentsAreWeightedByAngle) {
    // The triangles meet the origin at 90 and 45 degrees, and U runs along X in one and along (1, 1) in the other.
    add_attribute("POSITION", "VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 1, 0});
    add_attribute("TEXCOORD_0", "VEC2", {0, 0, 1, 0, 0, -1, -1, -2});
    const vec2 expected = glm::normalize(2.0f * vec2(1, 0) + glm::normalize(vec2(1, 1)));
    EXPECT_TRUE(near(first(load({.all_tangents = true})).vertices.tangents.at(0), vec4(expected, 0, 1)));
}

TEST_F(Gltf, DracoIsDecoded) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<vec3, 3> points{{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), points.data(), &points[1], &points[2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    for (Json& accessor : gltf.json["accessors"]) accessor.erase("bufferView");
    quad["attributes"] = {{"POSITION", 0}};
    quad["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", gltf.add_view({packed.data(), packed.size()})},
                                                        {"attributes", {{"POSITION", id}}}};
    const std::vector<vec3> decoded = corners(load());
    EXPECT_TRUE(std::ranges::is_permutation(decoded, points));
    expect_refused_with("/bufferViews/4/byteLength", "20", "Draco data is truncated");
    expect_refused_with("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION", "5",
                        "no POSITION");
}

TEST_F(Gltf, MeshoptIsDecodedPastItsFallbackBuffer) {
    const std::vector<vec3> expected = corners(load());
    std::vector<unsigned char> packed(1024);
    const auto pack = [&](int view, size_t size, const char* mode, int count, int stride) {
        packed.resize(size);
        Json extension = gltf.json["bufferViews"][gltf.add_view(GltfBuilder::bytes_of(packed))];
        extension.update({{"mode", mode}, {"count", count}, {"byteStride", stride}});
        gltf.json["bufferViews"][view].update(
            {{"buffer", 1}, {"extensions", {{"EXT_meshopt_compression", extension}}}});
        packed.resize(1024);
    };
    const std::array<unsigned, 6> indices{0, 1, 2, 0, 2, 3};
    pack(0, meshopt_encodeVertexBuffer(packed.data(), packed.size(), gltf.binary.data(), 4, 12), "ATTRIBUTES", 4, 12);
    pack(1, meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), 6), "TRIANGLES", 6, 4);
    gltf.json["buffers"][1] =
        R"({"byteLength": 72, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})"_json;
    EXPECT_TRUE(std::ranges::is_permutation(corners(load()), expected));
    expect_refused_with("/bufferViews/0/extensions/EXT_meshopt_compression/byteStride", "7", "stride");
    expect_refused_with("/bufferViews/0/extensions/EXT_meshopt_compression/byteLength", "9", "truncated");
}

TEST_F(Gltf, OnlyTheDefaultSceneShowsAndChildrenMayComeFirst) {
    gltf.add("nodes", R"({"children": [0], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 5,0,0,1]})"_json);
    gltf.add_quad();
    gltf.json.update(R"({"scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1]}]})"_json);
    EXPECT_EQ(corners(load()).size(), 6);
    EXPECT_EQ(corners(load()).at(0), vec3(4, -1, 0));
    EXPECT_EQ(corners(load({.units = 0.5f, .up_axis = UpAxis::z})).at(0), vec3(2, 0, 0.5f));
}

TEST_F(Gltf, InstancesBecomeChildNodes) {
    gltf.json["nodes"][0]["scale"] = {2, 2, 2};
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        gltf.add_accessor("VEC3", {0, 0, 1, 0, 0, 2});
    const std::vector<vec3> points = corners(load());
    ASSERT_EQ(points.size(), 12);
    EXPECT_EQ(points[6], vec3(-1, -1, 4));
}

TEST_F(Gltf, ClipsStepBlendAndHold) {
    gltf.add_clip("step", 0, "translation", {1, 3}, {0, 0, 1, 0, 0, 5}, "STEP");
    gltf.add_clip("linear", 0, "translation", {1, 3}, {0, 0, 1, 0, 0, 5});
    // z = t^3 over two seconds: slopes of 0 and 12.
    gltf.add_clip("cubic", 0, "translation", {0, 2}, {0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9},
                  "CUBICSPLINE");
    gltf.add_clip("short way", 0, "rotation", {0, 1}, {0, 0, 0, 1, 0, -std::sqrt(0.5f), 0, -std::sqrt(0.5f)});
    const Model& model = load();
    EXPECT_EQ(model.clips.at(1).duration, 3);
    for (const auto& [clip, seconds, z] : std::vector<std::tuple<int, double, float>>{{0, 2.9, 1},
                                                                                      {0, 3, 5},
                                                                                      {1, -4, 1},
                                                                                      {1, 1.5, 2},
                                                                                      {1, 9, 5},
                                                                                      {2, 0.5, 0.125f},
                                                                                      {2, 1.5, 3.375f},
                                                                                      {2, 7, 8},
                                                                                      {3, 1.0 / 3, 0.25f}}) {
        EXPECT_NEAR(corners(model, clip, seconds).at(0).z, z, 1e-5f) << clip << " at " << seconds;
    }
}

TEST_F(Gltf, AChannelWithoutANodeIsIgnored) {
    gltf.add_clip("half", 0, "translation", {0, 1}, {0, 0, 0, 0, 0, 4});
    gltf.json["animations"][0]["channels"].push_back({{"sampler", 0}, {"target", {{"path", "scale"}}}});
    EXPECT_EQ(load().clips.at(0).channels.size(), 1U);
}

TEST_F(Gltf, MorphsTakeTheNodesWeightsAndCubicKeys) {
    for (const float z : {1.0f, 10.0f}) {
        quad["targets"].push_back({{"POSITION", gltf.add_accessor("VEC3", {0, 0, z, 0, 0, 0, 0, 0, 0, 0, 0, 0})}});
    }
    gltf.json["meshes"][0]["weights"] = {1, 1};
    gltf.json["nodes"][0]["weights"] = {-1, 0.5};
    gltf.add_clip("blink", 0, "weights", {0, 1}, {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0}, "CUBICSPLINE");
    const Model& model = load();
    EXPECT_TRUE(deforms(model, 0));
    EXPECT_FLOAT_EQ(corners(model).at(0).z, 4);
    EXPECT_FLOAT_EQ(corners(model, 0, 0.5).at(0).z, 10.5f);
}

TEST_F(Gltf, SkinsBlendJointsAndIgnoreTheirOwnNode) {
    quad["attributes"]["JOINTS_0"] =
        gltf.add_accessor<uint8_t>("VEC4", {0, 1, 99, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    quad["attributes"]["WEIGHTS_0"] =
        gltf.add_accessor<uint8_t>("VEC4", {30, 10, 0, 0, 255, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}, true);
    gltf.json["nodes"] = R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {}, {"translation": [0, 0, 8]}])"_json;
    gltf.add("skins", R"({"joints": [1, 2]})"_json);
    EXPECT_TRUE(near(corners(load()).at(0), {-0.5f, -0.5f, 2}));
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.add_accessor(
        "MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1});
    EXPECT_TRUE(near(corners(load()).at(1), {0.5f, -0.5f, 3}));
    expect_refused_with("/skins/0/joints", "[1]", "joint index 1 is out of range");
    expect_refused_with("/skins/0/joints", "[1, 2, 0]", "too few inverse bind matrices");
}

TEST_F(Gltf, FramesSurviveAMirroredUnevenScale) {
    add_attribute("NORMAL", "VEC3", {1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1});
    gltf.json["nodes"][0]["scale"] = {-2, 1, 1};
    const Model& model = load({.all_tangents = true});
    const Pose pose = pose_at(model, nullptr, 0);
    Vertices posed;
    deform(model, 0, first(model), pose, posed);
    EXPECT_TRUE(mirrors(model, 0, pose));
    EXPECT_TRUE(near(posed.normals.at(0), glm::normalize(vec3(-0.5f, 0, 1))));
    EXPECT_TRUE(near(glm::cross(posed.normals[0], vec3(posed.tangents.at(0))) * posed.tangents[0].w, {0, 1, 0}));
}

TEST_F(Gltf, BadGeometryIsNamed) {
    gltf.add_clip("move", 0, "translation", {0, 1}, {0, 0, 0, 1, 1, 1});
    const auto accessor = [&](const char* type, const std::vector<float>& values) {
        return std::to_string(gltf.add_accessor(type, values));
    };
    const std::string position = "/meshes/0/primitives/0/attributes/POSITION";
    expect_refused_with(position, accessor("VEC3", std::vector<float>(12, NAN)), "finite");
    expect_refused_with(position, accessor("VEC3", std::vector<float>(12, 1e13f)), "below");
    expect_refused_with(position, accessor("VEC3", std::vector<float>(9)), "vertex index 3 is out of range");
    expect_refused_with(position, accessor("VEC3", std::vector<float>(15)), "NORMAL");
    expect_refused_with(position, accessor("VEC2", std::vector<float>(8)), "components");
    expect_refused_with(position, "77", "accessor index 77");
    expect_refused_with("/animations/0/samplers/0/input", accessor("SCALAR", {1, 0}), "out of order");
    expect_refused_with("/animations/0/samplers/0/input", accessor("SCALAR", {0, 1, 2}), "3 keys");
    expect_refused_with("/animations/0/channels/0/target/node", "4", "node index 4");
    expect_refused_with("/accessors/0/byteOffset", "4", "truncated or corrupt");
    expect_refused_with("/accessors/0/count", "4000000000", "limit");
    expect_refused_with("/accessors/1", R"({"count": 500000000, "type": "SCALAR", "componentType": 5125})", "limit");
    expect_refused_with("/bufferViews/0/byteOffset", "18446744073709551610", "truncated or corrupt");
    expect_refused_with("/meshes/0/primitives/0/material", "0", "material index 0");
    expect_refused_with("/nodes/0/mesh", "3", "mesh index 3");
    expect_refused_with("/nodes/0/scale", "[1e30, 1, 1]", "below");
    expect_refused_with("/nodes/0/children", "[0]", "cycle");
    expect_refused_with("/nodes", R"([{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [1]}])", "cycle");
}

TEST(Clips, AnEmptyNameIsTheFirstEvenIfAnotherIsNamedZero) {
    Model model;
    EXPECT_THROW(find_clip("a.glb", model, ""), InputError);
    for (const char* name : {"walk", "0"}) model.clips.emplace_back().name = name;
    EXPECT_EQ(find_clip("a.glb", model, "").name, "walk");
    EXPECT_EQ(find_clip("a.glb", model, "0").name, "0");
}

}  // namespace
}  // namespace hoarfrost::testing
