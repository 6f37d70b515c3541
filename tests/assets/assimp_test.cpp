#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "fixture.h"

namespace hoarfrost::testing {
namespace {

const std::string obj_quad = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";

const std::string dae = R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 0 4</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

const std::string ply =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n"
    "0 0 0 255 153 0\n1 0 0 255 153 0\n1 1 0 255 153 0\n0 1 0 255 153 0\n4 0 1 2 3\n";

std::string binary_stl() {
    std::string bytes = "solid, though binary";
    bytes.resize(84);
    bytes[80] = 2;
    for (const auto& facet :
         {std::array<float, 12>{0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}, {0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1}}) {
        bytes.append(reinterpret_cast<const char*>(facet.data()), sizeof facet).append(2, '\0');
    }
    return bytes;
}

class Imported : public Assets {
protected:
    std::string obj_with(const std::string& statements, const std::string& header = "") {
        const Path mtl = write(" paint.mtl", header + "newmtl paint\r\n" + statements);
        return fmt::format("\xef\xbb\xbfmtllib {}\r\nusemtl paint\r\n{}", mtl.filename().string(), obj_quad);
    }

    const Material& material(const std::string& statements, const std::string& header = "") {
        return first_material(load("a.obj", obj_with(statements, header)));
    }

    void write_image(const std::string& name, int channels, const std::vector<float>& row) {
        folder.write(name, encode_image("a.png", static_cast<int>(row.size()) / channels, channels, row));
    }
};

TEST_F(Imported, AModelsHashIsOfItsOwnSideFilesAsTheyWereParsed) {
    const auto hash_in = [&](const std::string& place, const std::string& mtl) {
        folder.write(place + "/paint.mtl", "newmtl paint\n" + mtl);
        return library.model(folder.write(place + "/a.obj", "mtllib paint.mtl\nusemtl paint\n" + obj_quad))->hash;
    };
    write_image("a/wood.png", 3, {1, 0, 0});
    write_image("b/wood.png", 3, {1, 0, 0});
    write_image("c/wood.png", 3, {0, 1, 0});
    const std::string first = hash_in("a", "map_Kd wood.png\n");
    EXPECT_EQ(hash_in("b", "map_Kd wood.png\n"), first);
    EXPECT_NE(hash_in("c", "map_Kd wood.png\n"), first);
    // Even a texture that another model has read already counts.
    EXPECT_NE(hash_in("a/inner", "map_Kd ../wood.png\n"), hash_in("c/inner", "map_Kd ../wood.png\n"));
    const std::string parsed = library.hash_of(folder / "a/paint.mtl");
    folder.write("a/paint.mtl", "newmtl other\n");
    EXPECT_EQ(library.hash_of(folder / "a/paint.mtl"), parsed);
}

TEST_F(Imported, ColladaUnitsAndAxesCanEachBeOverridden) {
    EXPECT_TRUE(near(corners(load("a.dae", dae)).at(2), {0, 2, 0}));
    EXPECT_TRUE(near(corners(load("a.dae", dae, {.units = 2})).at(2), {0, 8, 0}));
    EXPECT_TRUE(near(corners(load("a.dae", dae, {.up_axis = UpAxis::y})).at(2), {0, 0, 2}));
}

TEST_F(Imported, SoupIsWeldedAndUvsStartAtTheTop) {
    const Primitive& obj = first(load("A.OBJ", "\xef\xbb\xbf" + obj_quad));
    EXPECT_EQ(obj.triangles.size(), 2);
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_EQ(obj.uvs[0].at(i), vec2(obj.vertices.positions[i].x, 1 - obj.vertices.positions[i].y));
    }
    const Model& stl = load("a.stl", binary_stl() + "padding");
    EXPECT_EQ(first(stl).vertices.positions.size(), 4);
    EXPECT_TRUE(first(stl).vertices.normals.empty());
    EXPECT_EQ(first_material(stl).color, vec3(0.6f));
}

TEST_F(Imported, VertexColoursAreSrgbAndNotDarkened) {
    const Model& model = load("a.ply", ply);
    EXPECT_TRUE(near(first(model).colors.at(0), {1, 0.31855f, 0, 1}, 1e-4f));
    EXPECT_EQ(first_material(model).color, vec3(1));
}

TEST_F(Imported, MtlValuesMeanWhatTheirAuthorsMeant) {
    EXPECT_EQ(material("\tkd 0.5").color, vec3(0.5f));
    EXPECT_EQ(material("Kd 0,25 0,5 1").color, vec3(0.25f, 0.5f, 1));
    EXPECT_EQ(material("d 1\nTr 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material("Tr 0.25").opacity, 0.75f);
    EXPECT_EQ(material("Tr 1").opacity, 1);
    EXPECT_EQ(material("Ns 30").roughness, 0.5f);
    EXPECT_EQ(material("Ns 30\nPr 0.125").roughness, 0.125f);
    EXPECT_NEAR(material("Ns 272.25", "# Blender MTL File\n").roughness, 0.45f, 1e-5f);
    EXPECT_EQ(material("Ka 0.5 0.5 0.5\nillum 3", "# Blender 3.4.1 MTL File\n").metallic, 0.5f);
}

TEST_F(Imported, MapsKeepTheirOptionsAndAreJudgedByContent) {
    write_image("my leaf.png", 4, {0, 1, 0, 0, 0, 1, 0, 1});
    write_image("smooth.png", 4, {1, 1, 1, 0.25f});
    write_image("grey.png", 1, {0.5f});
    write_image("normal.png", 3, {0.5f, 0.5f, 1});
    const Material& leaf = material("Kd 0.64 0.64 0.64\nmap_Kd -s 2 4 -o 0.5 0.25 0 -clamp on ..\\maps\\My Leaf.png");
    EXPECT_TRUE(leaf.color == vec3(1) && leaf.alpha_mode == AlphaMode::mask &&
                leaf.color_texture.wrap_v == Wrap::clamp);
    EXPECT_EQ(leaf.color_texture.u_row, vec3(2, 0, 0.5f));
    EXPECT_EQ(leaf.color_texture.v_row, vec3(0, 4, -3.25f));
    EXPECT_EQ(material("map_Kd smooth.png").alpha_mode, AlphaMode::opaque);
    EXPECT_FALSE(material("map_Kd smooth.png\nmap_d smooth.png").opacity_texture);
    EXPECT_EQ(material("map_d smooth.png").opacity_texture.channel, 3);
    EXPECT_EQ(material("map_d grey.png").alpha_mode, AlphaMode::blend);
    EXPECT_FALSE(material("map_Bump grey.png").normal_texture);
    const Model& bumpy = load("a.obj", obj_with("map_Bump -bm 2 normal.png"));
    EXPECT_EQ(first_material(bumpy).normal_scale, 2);
    EXPECT_TRUE(near(first(bumpy).vertices.tangents.at(0), {1, 0, 0, 1}));
}

TEST_F(Imported, ReplacedMaterialsNeedNoFilesAndKeepTheirNames) {
    const ModelOptions bare{.own_materials = false};
    const Model& model = load("a.obj", "mtllib gone.mtl\nusemtl paint\n" + obj_quad, bare);
    EXPECT_EQ(model.materials.front().name, "paint");
    EXPECT_FALSE(model.meshes.front().primitives.front().uvs[0].empty());
}

TEST_F(Imported, LinesMayEndInACarriageReturnAlone) {
    folder.write("mac.mtl", "newmtl other\rKd 0 0 1\rnewmtl paint\rKd 1 0 0\r");
    std::string obj = "# old\nmtllib mac.mtl\nusemtl paint\n" + obj_quad + "\n";
    std::ranges::replace(obj, '\n', '\r');
    EXPECT_TRUE(near(load("a.obj", obj).materials.front().color, {1, 0, 0}));
}

// Star-shaped polygons are simple, and their area is that of the fan from their centre.
TEST_F(Imported, AConcaveFaceKeepsItsAreaAndWinding) {
    std::mt19937 random(1);
    for (int count = 4; count < 60; ++count) {
        std::string obj, face = "f";
        std::vector<vec2> ring;
        float area = 0;
        for (int i = 0; i < count; ++i) {
            const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(count);
            ring.push_back(vec2(std::cos(angle), std::sin(angle)) * static_cast<float>(1 + random() % 9));
            obj += fmt::format("v {} {} 0\n", ring[i].x, ring[i].y);
            for (int repeat = 0; repeat <= count % 2; ++repeat) face += fmt::format(" {}", i + 1);
        }
        for (int i = 0; i < count; ++i)
            area += ring[i].x * ring[(i + 1) % count].y - ring[i].y * ring[(i + 1) % count].x;
        const std::vector<vec3> points = corners(load("a.obj", obj + face + "\n"));
        for (size_t i = 0; i < points.size(); i += 3) {
            const float part = glm::cross(points[i + 1] - points[i], points[i + 2] - points[i]).z;
            EXPECT_GT(part, -1e-4f) << count;
            area -= part;
        }
        EXPECT_NEAR(area, 0, 2e-3f) << count;
    }
}

TEST_F(Imported, AnUntidyObjIsTheSameAsATidyOne) {
    const std::vector<vec3> tidy = corners(load("a.obj", "v 0 0 0\nv 0.5 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n"));
    EXPECT_EQ(corners(load("a.obj", "v 0 0 0 # foot\n\tv .5 0 0\n v 1 1 0\nv 0 1 0\n  f 1 2 3\nf 1 3 4 # top")), tidy);
    const std::string surveyed = "v 512000 0 5412000\nv 512000.5 0 5412000\nv 512001 1 5412000\nv 512000 1 5412000\n";
    EXPECT_EQ(corners(load("a.obj", surveyed + "f 1 2 3\nf 1 3 4\n")), tidy);
}

TEST_F(Imported, PlyUvsMayLieOnFaces) {
    const std::string wedges = replaced(
        replaced(replaced(ply, "face 1", "face 2"), "end_header", "property list uchar float texcoord\nend_header"),
        "4 0 1 2 3\n", "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0.5 0.25 0 0 0 1\n");
    const Primitive& mesh = first(load("a.ply", wedges));
    EXPECT_EQ(mesh.uvs[0].at(mesh.triangles.at(0).x), vec2(0, 1));
    EXPECT_EQ(mesh.uvs[0].at(mesh.triangles.at(1).x), vec2(0.5f, 0.75f));
    EXPECT_EQ(corners(load("a.ply", replaced(wedges, "6 0 0 1 0 1 1", "0"))).size(), 6);
}

TEST_F(Imported, AMapIsFoundBeforeItsOptionsAndUnderAnotherExtension) {
    write_image("old wood.png", 3, {1, 0, 0});
    EXPECT_EQ(material("map_Kd old wood.png -s 2 2 -imfchan r").color_texture.u_row, vec3(2, 0, 0));
    EXPECT_EQ(material("map_Kd old wood.psd").color_texture.texture->texels.at(0), 0xff0000ff);
}

TEST_F(Imported, WhatCannotBeReadIsCalledByItsName) {
    expect_refused("a.fbx", "; FBX 6.1.0 project file\n", "FBX 6");
    expect_refused("a.usdz", "PK", "USD");
    expect_refused("a.obj", "\xff\xfev", "UTF-16");
    write_image("skin.1001.png", 3, {1, 0, 0});
    write_image("skin.1002.png", 3, {0, 1, 0});
    EXPECT_TRUE(material("map_Kd skin.1001.png").color_texture);
    expect_refused("a.obj", replaced(obj_with("map_Kd skin.1001.png"), "vt 1 0", "vt 4 0"), "UDIM");
}

TEST_F(Imported, BadFilesAreNamed) {
    folder.write("empty.mtl", "");
    expect_refused("a.obj", "mtllib empty.mtl\nusemtl paint\n" + obj_quad, "not in the MTL");
    expect_refused("a.obj", "mtllib gone.mtl\n" + obj_quad, "'gone.mtl' is missing");
    expect_refused("a.obj", replaced(obj_with(""), "usemtl paint", "usemtl other"), "not in the MTL");
    expect_refused("a.obj", obj_with("Kd red"), "needs one number or three");
    expect_refused("a.obj", obj_quad + "\nf 1 2 9\n", "out of range");
    expect_refused("a.obj", replaced(obj_quad, "v 1 1", "v 1 nan"), "finite");
    expect_refused("a.obj", obj_quad + "\nf 1/1 2/", "truncated");
    expect_refused("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 1\nl 1 2 3\n", "no triangles");
    expect_refused("a.ply", replaced(ply, "2 3\n", "2 99\n"), "vertex index 99");
    expect_refused("a.ply", replaced(ply, "vertex 4", "vertex 4000000000"), "limit");
    expect_refused("a.off", "OFF\n90000000 1 0\n0 0 0\n", "corrupt");
    expect_refused("a.dae", replaced(dae, "<p>0 1 2", "<p>0 x 2"), "corrupt");
    expect_refused("a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "truncated");
    expect_refused("a.xyzzy", "nothing that anyone can read", "unknown format");
    for (const auto& [name, whole] :
         std::map<std::string, std::string>{{"a.dae", dae}, {"a.ply", ply}, {"a.stl", binary_stl()}}) {
        expect_refused(name, whole.substr(0, whole.size() / 2), "truncated");
        expect_refused(name, whole.substr(0, whole.size() - 4), "truncated");
    }
}

}  // namespace
}  // namespace hoarfrost::testing
