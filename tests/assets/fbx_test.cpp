#include <zlib.h>

#include <random>

#include <fmt/format.h>

#include "assets/visibility.h"
#include "fixture.h"

namespace hoarfrost::testing {
namespace {

// One triangle in centimetres with Z up, held by a bone that moves 100 along X in a second, and a camera.
const std::string fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
 Creator: "Blender" }
GlobalSettings: { Properties70: {
 P: "UpAxis", "int", "Integer", "",2
 P: "FrontAxis", "int", "Integer", "",1
 P: "FrontAxisSign", "int", "Integer", "",-1
 P: "UnitScaleFactor", "double", "Number", "",1
 P: "TimeMode", "enum", "", "",11 } }
Objects: {
 Geometry: 1, "Geometry::card", "Mesh" {
  Vertices: *9 { a: 0,0,0,100,0,0,0,0,200 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
  LayerElementMaterial: 0 {
   MappingInformationType: "AllSame"
   ReferenceInformationType: "IndexToDirect"
   Materials: *1 { a: 0 } }
  Layer: 0 { LayerElement: {
   Type: "LayerElementMaterial"
   TypedIndex: 0 } } }
 Model: 2, "Model::card", "Mesh" { }
 Material: 3, "Material::paint", "" {
  ShadingModel: "Phong"
  Properties70: {
   P: "DiffuseColor", "Color", "", "A",0.8,0.8,0.8
   P: "ShininessExponent", "Number", "", "A",49
   P: "ReflectionFactor", "Number", "", "A",0.5 } }
 Texture: 4, "Texture::wood", "" { RelativeFilename: "C:\Users\Artist\maps\WOOD.PNG" }
 Model: 5, "Model::bone", "LimbNode" { }
 Deformer: 6, "Deformer::skin", "Skin" { }
 Deformer: 7, "SubDeformer::bone", "Cluster" {
  Indexes: *1 { a: 2 }
  Weights: *1 { a: 1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
  TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
 AnimationStack: 8, "AnimStack::slide", "" { }
 AnimationLayer: 9, "AnimLayer::slide", "" { }
 AnimationCurveNode: 10, "AnimCurveNode::T", "" { }
 AnimationCurve: 11, "AnimCurve::", "" {
  KeyTime: *2 { a: 46186158000,92372316000 }
  KeyValueFloat: *2 { a: 0,100 } }
 Model: 12, "Model::eye", "Camera" { }
 NodeAttribute: 13, "NodeAttribute::eye", "Camera" { Properties70: {
  P: "FieldOfView", "FieldOfView", "", "A",90
  P: "AspectWidth", "double", "Number", "",2
  P: "AspectHeight", "double", "Number", "",1 } }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",3,2
 C: "OP",4,3,"DiffuseColor"
 C: "OO",5,0
 C: "OO",6,1
 C: "OO",7,6
 C: "OO",5,7
 C: "OO",9,8
 C: "OO",10,9
 C: "OP",10,5,"Lcl Translation"
 C: "OP",11,10,"d|X"
 C: "OO",12,0
 C: "OO",13,12
}
)";

std::string with_properties(const std::string& file, const std::string& object, const std::string& properties) {
    return replaced(file, object + " { }", object + " { Properties70: {\n" + properties + "\n} }");
}

std::string with_objects(const std::string& file, const std::string& objects, const std::string& connections) {
    return replaced(file, "}\nConnections: {\n", objects + "\n}\nConnections: {\n" + connections + "\n");
}

// The bone's curve, with one set of flags and data for both keys.
std::string with_tangents(uint32_t flags, float out_slope = 0, float in_slope = 0, const std::string& more = "") {
    return replaced(fbx, "a: 0,100 }",
                    fmt::format("a: 0,100 }}\nKeyAttrFlags: *1 {{ a: {} }}\nKeyAttrDataFloat: *4 {{ a: {},{},0,0 }}\n"
                                "KeyAttrRefCount: *1 {{ a: 2 }}\n{}",
                                flags, std::bit_cast<int32_t>(out_slope), std::bit_cast<int32_t>(in_slope), more));
}

const std::string bone = R"("Model::bone", "LimbNode")", card = R"("Model::card", "Mesh")";
const std::string rigid = replaced(fbx, " C: \"OO\",6,1\n", "");

class Fbx : public Assets {
protected:
    Fbx() { folder.write("Textures/wood.png", encode_image("a.png", 1, 3, {1, 0, 0})); }

    // How far the bone has taken its corner along X, in metres.
    float slide(const std::string& file, double seconds) { return corners(load("a.fbx", file), 0, seconds).at(2).x; }
};

TEST_F(Fbx, ArrivesInMetresWithItsSkinClipCameraAndTexture) {
    EXPECT_EQ(load("a.fbx", fbx, {.own_materials = false}).materials.front().name, "paint");
    const Model& model = load("a.fbx", fbx);
    EXPECT_TRUE(near(corners(model).at(2), {0, 2, 0}));
    EXPECT_TRUE(near(corners(model, 0, 0.25).at(2), {0.25f, 2, 0}));
    EXPECT_TRUE(near(corners(model, 0, 0.25).at(1), {1, 0, 0}));
    EXPECT_FLOAT_EQ(model.clips[0].duration, 1);
    EXPECT_FLOAT_EQ(model.mesh_unit, 0.01f);
    EXPECT_NEAR(model.cameras.at(0).fov, 53.13f, 0.01f);
    EXPECT_TRUE(near(vec3(pose_at(model, nullptr, 0).to_model[model.cameras[0].node][2]), {-0.01f, 0, 0}));
    const Material& paint = first_material(model);
    EXPECT_TRUE(paint.color == vec3(1) && paint.color_texture && paint.double_sided && paint.metallic == 0.5f);
    EXPECT_NEAR(paint.roughness, 0.3f, 1e-5f);
    EXPECT_TRUE(near(corners(load("a.fbx", fbx, {.units = 1})).at(2), {0, 200, 0}, 1e-4f));
}

TEST_F(Fbx, AnAnimatedNodeKeepsItsPreRotationAndPivot) {
    for (const float pivot : {0.0f, 1.0f}) {
        const std::string properties = fmt::format(R"(
  P: "RotationActive", "bool", "", "",1
  P: "PreRotation", "Vector3D", "Vector", "",0,0,90
  P: "RotationPivot", "Vector3D", "Vector", "",{},0,0
  P: "Lcl Translation", "Lcl Translation", "", "A",0,0,50 )",
                                                   100 * pivot);
        std::string hinged = replaced(fbx, R"("Model::card", "Mesh" { })",
                                      R"("Model::card", "Mesh" { Properties70: {)" + properties + "} }");
        hinged = replaced(replaced(hinged, R"(10,5,"Lcl Translation")", R"(10,2,"Lcl Rotation")"), "d|X", "d|Z");
        const Model& model = load("a.fbx", replaced(hinged, " C: \"OO\",6,1\n", ""));
        // It turns about the file's Z, which is our Y.
        const auto second_corner = [&](float degrees) {
            return vec3(pivot, 0.5f, 0) +
                   (1 - pivot) * vec3(std::cos(glm::radians(degrees)), 0, -std::sin(glm::radians(degrees)));
        };
        EXPECT_TRUE(near(corners(model).at(1), second_corner(90), 1e-4f));
        for (const float seconds : {0.0f, 0.45f, 1.0f}) {
            EXPECT_TRUE(near(corners(model, 0, seconds).at(1), second_corner(90 + 100 * seconds), 1e-3f)) << seconds;
        }
    }
}

TEST_F(Fbx, ATransparencyFactorMayStandAlone) {
    const std::string pane = replaced(fbx, "ReflectionFactor", "TransparencyFactor");
    EXPECT_EQ(first_material(load("a.fbx", pane)).opacity, 0.5f);
}

TEST_F(Fbx, PhysicalMaterialsKeepTheirWeightsAndSwitches) {
    const auto physical = [&](const std::string& properties, const std::string& mapped) {
        return first_material(
            load("a.fbx", replaced(replaced(replaced(fbx, "Blender", "FBX SDK"), R"(P: "ReflectionFactor")",
                                            properties + R"(P: "Unused")"),
                                   R"(4,3,"DiffuseColor")", "4,3," + mapped)));
    };
    const Material arnold =
        physical(R"(P: "Maya|metalness","","","",1  P: "Maya|base","","","",0.5  P: "Maya|baseColor","","","",1,1,0
        P: "Maya|emission","","","",2  P: "Maya|emissionColor","","","",0,0,1 )",
                 R"("Maya|specularRoughness")");
    EXPECT_TRUE(arnold.color == vec3(0.5f, 0.5f, 0) && arnold.emission == vec3(0, 0, 2) && arnold.metallic == 1 &&
                arnold.roughness_texture);
    for (const int on : {0, 1}) {
        const std::string flag = fmt::format(R"(P: "3dsMax|Parameters|cutout_map_on","","","",{} )", on);
        EXPECT_EQ(bool(physical(flag, R"("3dsMax|Parameters|cutout_map")").opacity_texture), on == 1);
        const std::string mode = fmt::format(
            R"(P: "3dsMax|main|glossiness","","","",1  P: "3dsMax|main|useGlossiness","","","",{} )", 2 - on);
        EXPECT_EQ(physical(mode, R"("3dsMax|main|glossiness_map")").glossiness, on == 1);
    }
}

TEST_F(Fbx, CurvesFollowTheirTangentsAndSteps) {
    constexpr uint32_t user_cubic = 0x408, stepped = 0x2, automatic_without_overshoot = 0x6108;
    for (const float t : {0.1f, 0.37f, 0.8f}) {
        const float ease = t * t * (3 - 2 * t);
        // Hermite's cubic, with slopes in centimetres a second.
        EXPECT_NEAR(slide(with_tangents(user_cubic, 300, -100), t), ease + 3 * t * (1 - t) * (1 - t) + t * t * (1 - t),
                    1e-3);
        EXPECT_NEAR(slide(with_tangents(automatic_without_overshoot), t), ease, 1e-3);
        EXPECT_EQ(slide(with_tangents(stepped), t), 0);
    }
    EXPECT_FLOAT_EQ(slide(with_tangents(stepped), 1), 1);
}

TEST_F(Fbx, WholeTurnsBetweenTwoKeysAreKept) {
    std::string spin = replaced(replaced(rigid, R"(10,5,"Lcl Translation")", R"(10,2,"Lcl Rotation")"), "d|X", "d|Z");
    const Model& model = load("a.fbx", replaced(spin, "a: 0,100 }", "a: 0,720 }"));
    EXPECT_TRUE(near(corners(model, 0, 0.25).at(1), {-1, 0, 0}, 1e-3f));
    EXPECT_TRUE(near(corners(model, 0, 0.625).at(1), {0, 0, -1}, 1e-3f));
}

TEST_F(Fbx, ATakeHasItsOwnSpanOverWhichCurvesRepeat) {
    const auto lasting = [](const std::string& file, double start, double stop) {
        return with_properties(
            file, R"("AnimStack::slide", "")",
            fmt::format("P: \"LocalStart\", \"\", \"\", \"\",{:.0f}\nP: \"LocalStop\", \"\", \"\", \"\",{:.0f}",
                        start * 46186158000, stop * 46186158000));
    };
    EXPECT_NEAR(slide(lasting(fbx, 1.5, 9), 0.25), 0.75, 1e-5);
    for (const auto& [type, expected] : {std::pair('R', 0.25), {'M', 0.75}, {'A', 1.25}, {'K', 1.25}}) {
        const std::string repeating = with_tangents(0x4, 0, 0, fmt::format("Post-Extrapolation: {{ Type: {} }}", type));
        EXPECT_NEAR(slide(lasting(repeating, 1, 4), 1.25), expected, 1e-4) << type;
    }
}

TEST_F(Fbx, LayersAddByTheirWeight) {
    const std::string layered = with_objects(fbx, R"(
 AnimationLayer: 20, "AnimLayer::more", "" { Properties70: { P: "Weight", "", "", "",50 } }
 AnimationCurveNode: 21, "AnimCurveNode::T", "" { Properties70: { P: "d|X", "", "", "",40 } })",
                                             "");
    EXPECT_NEAR(slide(replaced(layered, " C: \"OO\",12,0",
                               "C: \"OO\",20,8\nC: \"OO\",21,20\nC: \"OP\",21,5,\"Lcl Translation\""),
                      0.5),
                0.7, 1e-5);
}

TEST_F(Fbx, AChildMayLeaveOutItsParentsScaleAndGeometryHasItsOwnTransform) {
    const std::string scaled =
        with_properties(replaced(rigid, "\"OO\",2,0", "\"OO\",2,5"), bone, R"(P: "Lcl Scaling", "", "", "",3,3,3)");
    const auto tip = [&](const std::string& properties) {
        return corners(
                   load("a.fbx", with_properties(scaled, card,
                                                 "P: \"Lcl Translation\", \"\", \"\", \"\",100,0,0\n" + properties)))
            .at(2);
    };
    EXPECT_TRUE(near(tip(""), {3, 6, 0}));
    EXPECT_TRUE(near(tip(R"(P: "InheritType", "", "", "",2)"), {3, 2, 0}));
    EXPECT_TRUE(near(tip(R"(P: "GeometricTranslation", "", "", "",0,0,100)"), {3, 9, 0}));
}

TEST_F(Fbx, BlendShapesRestAtTheirWeightAndPassThroughInBetweens) {
    const std::string shaped =
        with_objects(replaced(rigid, R"(10,5,"Lcl Translation")", R"(10,21,"DeformPercent")"), R"(
 Deformer: 20, "Deformer::", "BlendShape" { }
 Deformer: 21, "SubDeformer::lean", "BlendShapeChannel" { DeformPercent: 25
  FullWeights: *2 { a: 50,100 } }
 Geometry: 22, "Geometry::half", "Shape" { Indexes: *1 { a: 2 }
  Vertices: *3 { a: 100,0,0 } }
 Geometry: 23, "Geometry::whole", "Shape" { Indexes: *1 { a: 2 }
  Vertices: *3 { a: 0,0,100 } })",
                     "C: \"OO\",20,1\nC: \"OO\",21,20\nC: \"OO\",22,21\nC: \"OO\",23,21");
    const Model& model = load("a.fbx", shaped);
    EXPECT_TRUE(near(corners(model).at(2), {0.5f, 2, 0}));
    EXPECT_TRUE(near(corners(model, 0, 0.5).at(2), {1, 2, 0}, 1e-3f));
    EXPECT_TRUE(near(corners(model, 0, 0.75).at(2), {0.5f, 2.5f, 0}, 1e-3f));
}

TEST_F(Fbx, VisibilityHoldsAtRestAndInAClip) {
    const std::string blinking = replaced(replaced(with_tangents(0x2), " C: \"OO\",6,1\n", ""),
                                          R"(10,5,"Lcl Translation")", R"(10,2,"Visibility")");
    const Model& model = load("a.fbx", with_properties(blinking, card, R"(P: "Visibility", "", "", "",0)"));
    const auto node = std::ranges::find(model.nodes, "card", &Node::name) - model.nodes.begin();
    EXPECT_FALSE(shown_nodes(model)[node]);
    EXPECT_TRUE(shown_nodes(model, {}, model.clips.data())[node]);
    EXPECT_TRUE(pose_at(model, model.clips.data(), 0.9).hidden[node]);
    EXPECT_FALSE(pose_at(model, model.clips.data(), 1).hidden[node]);
}

// Writes the binary format, whose sizes grew to 64 bits in 7.5.
class BinaryFbx {
public:
    explicit BinaryFbx(uint32_t version) : wide_(version >= 7500) {
        bytes = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + raw(version);
        record("Objects", {}, [&] {
            record("Geometry", {'L' + raw(int64_t{1}), text("card"), text("Mesh")}, [&] {
                record("Vertices", {array('d', std::vector<double>{0, 0, 0, 100, 0, 0, 100, 100, 0, 0, 100, 0})});
                record("PolygonVertexIndex", {array('i', std::vector<int32_t>{0, 1, 2, ~3})});
            });
            record("Model", {'L' + raw(int64_t{2}), text(std::string("card\0\1Model", 11)), text("Mesh")});
        });
        record("Connections", {}, [&] {
            record("C", {text("OO"), 'L' + raw(int64_t{2}), 'L' + raw(int64_t{0})});
            record("C", {text("OO"), 'L' + raw(int64_t{1}), 'L' + raw(int64_t{2})});
        });
        end_list();
    }

    std::string bytes;

private:
    template <class Number>
    static std::string raw(Number number) {
        return {reinterpret_cast<const char*>(&number), sizeof number};
    }
    static std::string text(const std::string& value) { return 'S' + raw(static_cast<uint32_t>(value.size())) + value; }
    std::string size(size_t value) const { return wide_ ? raw(uint64_t{value}) : raw(static_cast<uint32_t>(value)); }
    void end_list() { bytes += size(0) + size(0) + size(0) + '\0'; }

    template <class Number>
    static std::string array(char type, const std::vector<Number>& values) {
        std::string packed(1024, '\0');
        uLongf length = packed.size();
        compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(values.data()),
                 values.size() * sizeof(Number));
        return type + raw(static_cast<uint32_t>(values.size())) + raw(1U) + raw(static_cast<uint32_t>(length)) +
               packed.substr(0, length);
    }

    void record(const std::string& name, const std::vector<std::string>& values,
                const std::function<void()>& children = {}) {
        const size_t start = bytes.size();
        std::string joined;
        for (const std::string& value : values) joined += value;
        bytes += size(0) + size(values.size()) + size(joined.size()) + static_cast<char>(name.size()) + name + joined;
        if (children) children(), end_list();
        bytes.replace(start, size(0).size(), size(bytes.size()));
    }

    bool wide_;
};

TEST_F(Fbx, BinaryFilesOfBothWidthsAreRead) {
    for (const uint32_t version : {7400, 7700}) {
        const Model& model = load("a.fbx", BinaryFbx(version).bytes);
        EXPECT_EQ(model.nodes.at(1).name, "card");
        ASSERT_EQ(corners(model).size(), 6);
        EXPECT_TRUE(near(corners(model)[2], {1, 1, 0}));
    }
    expect_refused("a.fbx", BinaryFbx(6100).bytes, "FBX 6");
}

TEST_F(Fbx, ACutFileIsRefusedAndADamagedOneIsReadOrRefused) {
    std::mt19937 random(12);
    for (const std::string& whole : {with_tangents(0x408, 5, 5), BinaryFbx(7400).bytes}) {
        for (size_t length = 1; length < whole.size() - 2; length += 23)
            expect_refused("a.fbx", whole.substr(0, length), "truncated");
        int refused = 0;
        for (int trial = 0; trial < 300; ++trial) {
            std::string damaged = whole;
            damaged[random() % whole.size()] = "0197-,{}*\":e\xff"[random() % 13];
            try {
                const Model& model = load("a.fbx", damaged);
                for (const vec3& corner : corners(model, model.clips.empty() ? -1 : 0, 0.5))
                    ASSERT_TRUE(std::isfinite(corner.x));
            } catch (const InputError&) {
                ++refused;
            }
        }
        EXPECT_GT(refused, 30);
    }
}

}  // namespace
}  // namespace hoarfrost::testing
