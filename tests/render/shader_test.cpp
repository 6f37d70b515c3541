// What users' shaders do under traced light, which Godot's pictures cannot show.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/error.h"
#include "render/frame_renderer.h"
#include "render/stage.h"
#include "scene/load.h"

namespace hoarfrost::testing {
namespace {

class UserShader : public Stage {
protected:
    // As a.gdshader.
    void write(const std::string& fragment, const std::string& before = "") const {
        folder.write("a.gdshader", "shader_type spatial;\n" + before + "\nvoid fragment() {\n" + fragment + "\n}\n");
    }

    static std::string wall(const std::string& keys) {
        return front_view + "background: transparent\nenvironment: {color: '#000'}\n" +
               "objects: [{shape: plane, size: 1, rotation: [90, 0, 0], " + keys + "}]\n";
    }

    // What the wall emits, on average.
    vec3 glow_of(const std::string& fragment, const std::string& before = "") const {
        write(fragment, before);
        return mean(render(wall("scale: 1.001, material: a.gdshader"), {"render.samples=4"}).scene);
    }

    // A white floor, seen from just above it, under a plane 1 up.
    static std::string floor_under(const std::string& keys) {
        return top_view + "objects:\n- {shape: plane, size: 100, material: " + matte_white +
               "}\n- {shape: plane, position: [0, 1, 0], rotation: [180, 0, 0], " + keys + "}\n";
    }

    size_t block_count(const std::string& yaml) const {
        const Scene scene = parse_scene(yaml, folder / "scene.yaml");
        AssetLibrary assets;
        return FrameRenderer(scene, assets, {}).blocks(scene.frames).size();
    }
};

MATCHER_P2(IsCloseTo, expected, tolerance, fmt::format("({}, {}, {})", expected.x, expected.y, expected.z)) {
    *result_listener << fmt::format("is ({}, {}, {})", arg.x, arg.y, arg.z);
    return glm::distance(vec3(arg), expected) <= tolerance;
}

TEST_F(UserShader, IsLitLikeTheMaterialThatItDescribes) {
    const std::string ball =
        front_view + "lights: [{type: sun, direction: [-1, -1, -1]}]\nobjects: [{shape: sphere, material: ";
    for (const auto& [fragment, keys] :
         {std::pair("ROUGHNESS = 0.4;", "roughness: 0.4"),
          {"ROUGHNESS = 0.3; METALLIC = 1.0;", "roughness: 0.3, metallic: 1"},
          {"CLEARCOAT = 1.0; CLEARCOAT_ROUGHNESS = 1.0;", "roughness: 1, clearcoat: 1, clearcoat_roughness: 0.3162"},
          {"RIM = 0.5;", "roughness: 1, sheen_color: {linear: [0.5, 0.5, 0.5]}, sheen_roughness: 0.8"}}) {
        write(std::string("ALBEDO = vec3(0.8, 0.4, 0.1);") + fragment);
        EXPECT_LT(mean_difference(render(ball + "a.gdshader}]").scene,
                                  render(ball + "{color: {linear: [0.8, 0.4, 0.1]}, " + keys + "}}]").scene),
                  0.002)
            << fragment;
    }
}

TEST_F(UserShader, NormalMapTiltsTheNormalAndBacklightPassesLight) {
    const auto lit_from = [&](const std::string& direction) {
        return mean(render(wall("material: a.gdshader") + "lights: [{type: sun, direction: " + direction + "}]").scene)
            .r;
    };
    write("ALBEDO = vec3(0.5); SPECULAR = 0.0;");
    const float head_on = lit_from("[0, 0, -1]");
    EXPECT_EQ(lit_from("[0, 0, 1]"), 0);
    write("ALBEDO = vec3(0.5); SPECULAR = 0.0; NORMAL_MAP = vec3(0.8, 0.5, 1.0);");
    EXPECT_NEAR(lit_from("[-0.6, 0, -0.8]") / head_on, 1, 0.03);
    write("ALBEDO = vec3(0.5); SPECULAR = 0.0; NORMAL_MAP = vec3(0.5, 0.8, 1.0);");
    EXPECT_NEAR(lit_from("[0, -0.6, -0.8]") / head_on, 1, 0.03);
    write("ALBEDO = vec3(0.5); SPECULAR = 0.0; BACKLIGHT = vec3(0.6);");
    EXPECT_NEAR(lit_from("[0, 0, 1]") / head_on, 0.6, 0.02);
}

TEST_F(UserShader, LightPassesItsHolesAndItsAlpha) {
    const auto light = [&](const std::string& fragment, const std::string& modes = "") {
        write("ALBEDO = vec3(0); SPECULAR = 0.0;" + fragment, modes);
        return mean(render(floor_under("size: 1000, material: a.gdshader") + "environment: {color: '#fff'}").scene).r;
    };
    EXPECT_NEAR(light(""), 0, 0.005);
    EXPECT_NEAR(light("if (fract(UV.x * 5000.0) < 0.25) { discard; }"), 0.25, 0.01);
    EXPECT_NEAR(light("ALPHA = fract(UV.x * 5000.0); ALPHA_SCISSOR_THRESHOLD = 0.6;"), 0.6, 0.01);
    EXPECT_NEAR(light("ALPHA = 0.3;"), 0.7, 0.01);
    EXPECT_NEAR(light("", "render_mode blend_add, unshaded;"), 1, 0.01);
}

// A disc of radius r, at a height of 1, covers r^2 / (1 + r^2) of what the floor sees.
TEST_F(UserShader, ASmallGlowLightsItsNeighboursEvenly) {
    write("ALBEDO = vec3(0); SPECULAR = 0.0; EMISSION = vec3(distance(UV, vec2(0.5)) < 0.02 ? 400.0 : 0.0);");
    for (const char* keys : {"material: a.gdshader", "material: '#000', layers: [a.gdshader]"}) {
        const Image floor = render(floor_under(std::string("size: 2, ") + keys) + "environment: {color: '#000'}").scene;
        const float expected = 400 * 0.0016f / 1.0016f;
        EXPECT_NEAR(mean(floor).r, expected, 0.02 * expected);
        EXPECT_LT(largest_difference(floor, Image(32, 32, vec4(vec3(expected), 1))), 0.4 * expected);
    }
}

TEST_F(UserShader, UnshadedPaintLightsNothing) {
    write("ALBEDO = vec3(1);", "render_mode unshaded;");
    EXPECT_EQ(mean(render(floor_under("size: 2, material: a.gdshader") + "environment: {color: '#000'}").scene).r, 0);
}

TEST_F(UserShader, SharedFramesAreTheUnsharedOnes) {
    const std::string scene =
        "frames: 1-6\ncamera: {position: [0, 1, 2], look_at: [0, 0, 0]}\nlights: [{type: sun, direction: [1, -2, "
        "-1]}]\n"
        "objects:\n- {shape: plane, size: 9, position: [0, -0.5, 0]}\n- {shape: sphere, ";
    const std::string coat = "{shader: a.gdshader, uniforms: {amount: {keys: {1: 0.2, 6: 0.8}}}}";
    for (const auto& [fragment, blocks] :
         {std::pair("ALBEDO = vec3(amount, UV); EMISSION.b = 3.0 * step(fract(9.0 * TIME), UV.y);", 1U),
          {"if (UV.y < amount) { discard; } ALBEDO = vec3(0);", 1U},
          {"ALPHA = amount; ALBEDO = vec3(0);", 1U},
          {"ROUGHNESS = amount;", 6U},
          {"NORMAL_MAP.x = TIME;", 6U}}) {
        write(fragment, "uniform float amount;");
        for (const std::string& yaml : {scene + "material: " + coat + "}", scene + "layers: [" + coat + "]}"}) {
            EXPECT_EQ(block_count(yaml), blocks) << fragment;
            if (blocks > 1) continue;
            const std::vector<Picture> shared = render_frames(yaml, {2, 5}),
                                       alone = render_frames(yaml, {2, 5}, {"render.share_frames=false"});
            for (size_t i = 0; i < 2; ++i)
                EXPECT_LT(mean_difference(shrunk(shared[i].scene, 4), shrunk(alone[i].scene, 4)), 0.003) << yaml;
            EXPECT_GT(mean_difference(shared[0].scene, shared[1].scene), 0.01);
        }
    }
}

TEST_F(UserShader, TheSceneMaySetTheClock) {
    write("EMISSION = vec3(TIME);");
    const std::vector<Picture> pictures =
        render_frames(wall("scale: 2, material: a.gdshader") + "time: {keys: {1: 5, 3: 1}}", {1, 2});
    EXPECT_NEAR(mean(pictures[0].scene).r, 5, 1e-3);
    EXPECT_NEAR(mean(pictures[1].scene).r, 3, 1e-3);
}

TEST_F(UserShader, MovedVerticesFollowTheClock) {
    write("", "void vertex() { VERTEX.x += TIME; }");
    const std::vector<Picture> pictures = render_frames(wall("material: a.gdshader") + "fps: 4", {1, 2});
    EXPECT_NEAR(mean(pictures[0].scene).a, 0.75, 1e-3);
    EXPECT_NEAR(mean(pictures[1].scene).a, 0.5, 1e-3);
}

TEST_F(UserShader, ReadsTheMapsAndTheTransformOfItsModel) {
    write("EMISSION = texture(paint, UV).rgb + place[3].xyz;", "uniform sampler2D paint; uniform mat4 place;");
    write_image("cyan.png", Image(2, 2, vec4(0, 1, 1, 1)));
    EXPECT_THAT(
        mean(render(
                 wall("position: [0, 0, 2], material: {color: {linear: [1, 0.5, 0]}, color_texture: cyan.png}, layers: "
                      "[{shader: a.gdshader, uniforms: {paint: {model: color}, place: {model: transform}}}]"))
                 .scene),
        IsCloseTo(vec3(0, 0.5f, 2), 2e-3));
}

TEST_F(UserShader, SpeaksGodotThree) {
    EXPECT_THAT(glow_of("EMISSION = tint.rgb * 2f + texture(unset, UV).rgb + vec3(0, 0, CAMERA_MATRIX[3].z);"
                        "ALPHA = UV.x; ALPHA_SCISSOR = 0.5; NORMALMAP = WORLD_MATRIX[0].xyz;",
                        "uniform vec4 tint : hint_color = vec4(0.5, 1, 0, 1); uniform sampler2D unset : hint_black;"),
                IsCloseTo(vec3(0.214f, 1, 2.5f), 2e-3));
}

TEST_F(UserShader, WhatGlslLeavesUndefinedSpoilsNothing) {
    const std::string zero = "float zero = floor(UV.x * 0.5); int none = int(zero);";
    EXPECT_THAT(glow_of(zero + "float all[3] = {1.0, 2.0, 3.0}; all[none - 7] = 9.0;"
                               "EMISSION = vec3(all[none + 100000], vec2(4, 5)[none + 2], float(7 / none != 3));"),
                IsCloseTo(vec3(9, 5, 1), 1e-4));
    EXPECT_THAT(glow_of(zero + "EMISSION = vec3(pow(zero - 3.0, 2.0), smoothstep(zero, zero, UV.x + 0.1), 0);"),
                IsCloseTo(vec3(9, 1, 0), 1e-3));
    for (const std::string bad : {"zero / zero", "1.0 / zero", "-1.0 / zero"}) {
        write(
            fmt::format("{} float bad = {}; ALBEDO = EMISSION = NORMAL = BACKLIGHT = vec3(bad); RIM = CLEARCOAT = bad;"
                        "ROUGHNESS = METALLIC = SPECULAR = ANISOTROPY = bad; ALPHA = UV.y < 0.5 ? bad : 1.0;"
                        "ALBEDO += texture(paint, vec2(bad)).rgb;",
                        zero, bad),
            fmt::format("uniform sampler2D paint; void vertex() {{ {} if (UV.y > 0.9) {{ VERTEX.x = {}; }} }}", zero,
                        bad));
        write_image("paint.png", Image(4, 4, vec4(0.5f)));
        const Image picture =
            render(front_view +
                       "objects: [{shape: plane, size: 9, position: [0, -0.4, 0]}, {shape: sphere, material: "
                       "{shader: a.gdshader, uniforms: {paint: paint.png}}}]",
                   {"render.samples=8", "render.denoise=null"})
                .scene;
        EXPECT_TRUE(std::isfinite(glm::length(mean(picture)))) << bad;
    }
}

TEST_F(UserShader, AnEndlessLoopIsStoppedAtItsLine) {
    for (const char* loop : {"while (UV.x >= 0.0) { EMISSION.r += 1.0; }", "for (;;) { EMISSION.r += 1.0; }",
                             "for (int i = 0; i < 60000; i++) for (int j = 0; j < 60000; j++) EMISSION.r += UV.x;"}) {
        EXPECT_THAT([&] { glow_of(loop); },
                    ::testing::ThrowsMessage<InputError>(::testing::ContainsRegex("a.gdshader:4:.*does not end")));
    }
    EXPECT_THAT(glow_of("for (int i = 0; i < 20000; i++) { EMISSION.r += step(0.0, UV.x) / 16384.0; }"),
                IsCloseTo(vec3(20000 / 16384.0f, 0, 0), 1e-4));
}

TEST_F(UserShader, ThePresetsLoopInTheirPeriod) {
    for (const char* keys : {"material: hologram", "layers: [force_field]"}) {
        const std::vector<Picture> pictures = render_frames(
            front_view + "fps: 25\nenvironment: {color: '#000'}\nobjects: [{shape: sphere, " + keys + "}]",
            {5, 30, 80});
        EXPECT_GT(mean(pictures[0].scene).b, 0.1) << keys;
        EXPECT_GT(mean_difference(pictures[0].scene, pictures[1].scene),
                  5 * mean_difference(pictures[0].scene, pictures[2].scene));
    }
}

}  // namespace
}  // namespace hoarfrost::testing
