#include <cstdlib>

#include "scene/scene_test.h"
#include "scene/schema.h"

namespace hoarfrost {
namespace {

using Reading = testing::SceneTest;

TEST_F(Reading, FillsTheSpecs) {
    const Scene scene = read(R"(
frames: 1-3
camera: {position: [0, 1.9, 4], fov: 30}
environment: {image: sky.hdr, rotation: 90}
lights: [{type: spot, intensity: 3}]
objects:
  - {shape: plane, size: [40, 20], material: {color: "#ff8000", roughness: 0.6}}
  - mesh: crate.glb
    layers:
      - frost: {ground_bias: 0.9, frost_scale: 120}
      - dissolve: {borderHeight: 0.2, global_transform: [1, 0, 0]}
render: {size: 64, samples: 010, denoise: no, bloom: true}
output: [../out/a.####.png, {path: a.%04d.EXR, passes: [frost, depth]}, {path: a.gif, max_size: 2.5MiB}]
)");
    EXPECT_EQ(scene.frames, (FrameList{1, 2, 3}));
    EXPECT_EQ(scene.camera.position.at(1), vec3(0, 1.9f, 4));
    EXPECT_FALSE(scene.camera.look_at.given);
    EXPECT_EQ(scene.environment->image, folder / "scenes/sky.hdr");
    EXPECT_EQ(scene.lights.at(0).angle.at(1), 45);
    EXPECT_EQ(scene.objects.at(0).size.at(1), vec3(40, 1, 20));
    EXPECT_NEAR(scene.objects[0].material->color.at(1).rgb.g, 0.21586, 1e-5);
    EXPECT_FALSE(scene.objects[0].material->metallic.given);
    EXPECT_EQ(scene.objects.at(1).where, file().string() + ":8:5");
    EXPECT_EQ(as<Frost>(scene.objects[1].layers.at(0)).frost_scale.at(1), 120);
    EXPECT_EQ(as<Dissolve>(scene.objects[1].layers.at(1)).border_height.at(1), 0.2f);
    EXPECT_EQ(scene.render.size, ivec2(64));
    EXPECT_EQ(scene.render.samples, 10);
    EXPECT_EQ(scene.render.denoise, false);
    EXPECT_EQ(scene.render.bloom.at(1), 0.25f);
    EXPECT_EQ(scene.outputs.at(0).path, folder / "out/a.####.png");
    EXPECT_EQ(scene.outputs.at(1).passes, (std::vector{pass_named("frost"), Pass::depth}));
    EXPECT_EQ(scene.outputs.at(2).max_size, 2'621'440U);
}

TEST_F(Reading, TakesShortForms) {
    expect_same("environment: sky.hdr", "environment: {image: sky.hdr}");
    expect_same("environment: Cold", "environment: {studio: cold}");
    expect_same("environment: '#f00'", "environment: {color: {linear: [1, 0, 0]}}");
    expect_same("background: [1, 0, 1]", "background: {top: '#ff00ff', bottom: '#f0ff'}");
    expect_same("render: {size: 30x20}", "render: {size: [30, 20]}");
    expect_same("objects: [crate.glb, box]", "objects: [{mesh: crate.glb}, {shape: box}]");
    expect_same("objects: {mesh: crate.glb, animation: Run}", "objects: [{mesh: crate.glb, animation: {clip: Run}}]");
    expect_same(box("scale: 2"), box("scale: [2, 2, 2]"));
    expect_same(box("material: {color_texture: wood.png}"), box("material: {color_texture: {image: '.\\wood.png'}}"));
    expect_same("lights:\nobjects:\n- shape: box\n  layers:\n  - frost\n  - frost:\n", layer("frost: {}, frost: {}"));
    EXPECT_EQ(read("background: transparent").background.kind, BackgroundSpec::Kind::transparent);
    EXPECT_TRUE(read("background: environment").background.given);
}

TEST_F(Reading, MakesABlendIntoAMaterial) {
    const auto blend = [&](const std::string& text) {
        return *read(layer("dissolve: {blend_texture: " + text + "}")).objects.at(0).layers.at(0)->material();
    };
    const MaterialSpec clear = blend("[1, 0, 0, 0.25]");
    EXPECT_EQ(clear.color.at(1), (Color{{1, 0, 0}, 1}));
    EXPECT_EQ(clear.opacity.at(1), 0.25f);
    EXPECT_TRUE(clear.opacity.given && clear.roughness.given);
    const MaterialSpec image = blend("{image: wood.png, scale: 3}");
    EXPECT_EQ(image.color.at(1).rgb, vec3(1));
    EXPECT_EQ(image.roughness.at(1), 1);
    EXPECT_EQ(image.color_texture->scale.at(1), vec2(3));
    EXPECT_TRUE(blend("wood.png").color_texture);
    EXPECT_EQ(blend("{metallic: 1, layers: [frost]}").layers.size(), 1U);
}

TEST_F(Reading, TakesFilesAsEditorsSaveThem) {
    folder.write("scenes/ящик №1.glb", "");
    const std::string plain = "objects:\n  - mesh: ящик №1.glb\n    up_axis: z\n";
    expect_same("\xef\xbb\xbf---\r\nObjects:\r\n  - MESH: ящик №1.glb\r\n    Up-Axis: Z\r\n---\r\n", plain);
    expect_same("# A note\rfps: 30\r", "fps: 30");
    std::string utf16 = "\xff\xfe";
    for (const char c : std::string("fps: 30\r\n")) utf16 += {c, '\0'};
    expect_same(utf16, "fps: 30");
}

TEST_F(Reading, MergesAliases) {
    expect_same(
        "lights:\n- &a {type: sun, intensity: 2, direction: [1, 0, 0]}\n- {<<: *a, Intensity: 3, look_at: [0, 0, 1]}",
        "lights: [{type: sun, intensity: 2, direction: [1, 0, 0]}, {type: sun, intensity: 3, look_at: [0, 0, 1]}]");
}

TEST_F(Reading, NamesTheDefaultOutputForTheScene) {
    const Scene scene = parse_scene("frames: 1-2", folder / "a#b/#####100%d.yaml");
    EXPECT_EQ(frame_path(scene.outputs.at(0).path, 2), std::filesystem::current_path() / "out/#####100%d.0002.png");
    EXPECT_EQ(frame_path(parse_scene("output: a.png", folder / "a#b/s.yaml").outputs.at(0).path, 2),
              folder / "a#b/a.png");
}

TEST_F(Reading, TellsScenesApartByWhatShapesThePicture) {
    const auto hashes = [&](const std::string& yaml) {
        const SceneDigest all = digest(read(yaml));
        return std::array{all.structure(), all.at(1).paths, all.at(1).weights, all.at(1).post};
    };
    EXPECT_EQ(hashes("frames: 1-9\noutput: a.gif\nfps: 25"), hashes("fps: 25"));
    EXPECT_EQ(hashes(box("name: a, scale: 1, material: {roughness: 0.5}")), hashes(box("material: {}")));
    EXPECT_EQ(hashes(box("material: {metallic: {keys: {5: 0, 9: 1}}}")), hashes(box("material: {}")));
    EXPECT_NE(hashes(box("children: [box, box]")), hashes(box("children: [{shape: box, children: [box]}]")));
    // Here the default is not what leaving the key out means.
    for (const auto& [before, key] : {std::pair{"material: {roughness_texture: wood.png", "roughness: 0.5"},
                                      {"material: {color_texture: wood.png", "alpha_cutoff: 0.5"},
                                      {"materials: {a: {ior: 2", "roughness: 0.5"},
                                      {"layers: {frost: {progress: 0.5", "frost_scale: 12"},
                                      {"layers: {dissolve: {progress: 0.5", "wave_amplitude: 1"}}) {
        const std::string start = std::string("objects: [{mesh: crate.glb, ") + before;
        const std::string end = std::string(std::ranges::count(start, '{'), '}') + "]";
        EXPECT_NE(hashes(start + end), hashes(start + ", " + key + end)) << key;
    }
}

TEST(Outputs, KnowFormatsAndSizes) {
    EXPECT_EQ(format_of("a.b.JPEG"), Format::jpeg);
    EXPECT_THROW(format_of("a.tiff"), InputError);
    EXPECT_THROW(format_of("a.p_n-g"), InputError);
    EXPECT_EQ(parse_byte_size("3MB"), 3'000'000U);
    EXPECT_EQ(parse_byte_size("500 kB"), 500'000U);
    EXPECT_EQ(parse_byte_size("1234"), 1234U);
    for (const char* bad : {"", "0", "-1MB", "MB", "3 XB", "2,5MB", "nan"})
        EXPECT_THROW(parse_byte_size(bad), InputError);
}

TEST(Docs, AreCurrent) {
    for (const auto& [name, text] :
         {std::pair{"scene-reference.md", reference_page()}, {"scene.schema.json", json_schema()}}) {
        const Path file = Path(HOARFROST_SOURCE_DIR) / "docs" / name;
        if (std::getenv("HOARFROST_UPDATE_DOCS") != nullptr) std::ofstream(file) << text;
        EXPECT_TRUE(read_file(file) == text) << file << " is stale: run this test with HOARFROST_UPDATE_DOCS=1";
    }
}

using Mistakes = testing::SceneTest;

TEST_F(Mistakes, AreAllListedWithLineCaretAndSuggestion) {
    const std::string at = file().string();
    EXPECT_EQ(errors("\xef\xbb\xbf"
                     "fps: .nan\r\nobjects:\r\n  - {name: é, shpe: box}\r\n  - shape: box\r\n    material:\r\n      "
                     "color: #ff8800\r\n"),
              at +
                  ":1:6: error: 'fps' must be a finite number, but is '.nan'\n"
                  "    1 | fps: .nan\n"
                  "      |      ^~~~\n" +
                  at +
                  ":3:16: error: an object has no parameter 'shpe'\n"
                  "    3 |   - {name: é, shpe: box}\n"
                  "      |               ^~~~ did you mean 'shape'?\n" +
                  at +
                  ":6:14: error: 'color' has no value, because '#' starts a comment\n"
                  "    6 |       color: #ff8800\n"
                  "      |              ^~~~~~~ put it in quotes: \"#ff8800\"");
}

TEST_F(Mistakes, InYamlNameTheirCause) {
    expect_error("", "empty");
    expect_error("- a", "must be a YAML map");
    expect_error("fps: 1\nfps: 2", ":2:1: error: 'fps' is given twice");
    expect_error("camera: {look_at: [0, 0, 0], lookAt: [0, 0, 1]}", "given twice");
    expect_error("output: ####.png", "put it in quotes: \"####.png\"");
    expect_error("output:\n  - ####.png\n\nfps: 3", ":2:5: error: 'output' has no value, because '#'");
    expect_error("output:\n  - ####.png", ":2:5: error: 'output' has no value, because '#'");
    expect_error("background: #fff", "put it in quotes");
    expect_error(box("material: {color: #ff8800}") + "fps: 3\n", ":1:42: error: '#' starts a comment");
    expect_error("objects: &a [*a]", "contains it");
    expect_error("output: \"a.png\nfps: 3\n", ":1:9: error: this quote is never closed");
    expect_error("fps: 1\n---\nfps: 2", "only one YAML document");
    expect_error("render:\n\tsamples: 1", "tabs");
    expect_error("render: {samples:1}", "needs a space");
    expect_error(R"(environment: "a\new.hdr")", "single quotes");
    expect_error(R"(environment: "C:\Users\a.hdr")", "single quotes");
    expect_error("objects:\n- shape: box\n  layers:\n  - frost:\n    seed: 2", "belongs under 'dissolve' or 'frost'");
}

TEST_F(Mistakes, InValuesNameTheirCause) {
    expect_error("fps: 29,97", "decimals take a point");
    expect_error("render: {samples: 1.5}", "whole number");
    expect_error("render: {samples: {keys: {1: 2}}}", "does not take keyframes");
    expect_error("frames: 1-60:2", "farm tools");
    expect_error("background: [255, 128, 0]", "\"#ff8000\"");
    expect_error("background: ff8800", "did you mean \"#ff8800\"");
    expect_error("render: {filter: gausian}", "did you mean 'gaussian'");
    expect_error("objects: [Crate.GLB]", "did you mean 'crate.glb'");
    expect_error("objects: [{mesh: .}]", "is not a file");
    expect_error(box("size: [1, 2]"), "a list of 3 numbers");
    expect_error(box("scale: 1e30"), "within");
    expect_error(box("material: {roughness: {keys: {1: 0, 2: 1.5}}}"), "between 0 and 1");
    expect_error(box("material: {roughness: {keys: {1: 0, 2: 1}, ease: [0.3, 2, 0.6, 2]}}"), "swings");
    expect_error(box("scale: {keys: {1: 1, 1.0: 2}}"), "two keys");
    expect_error(box("scale: {1: 1, 2: 2}"), "under 'keys'");
    expect_error(box("scale: {keys: {}}"), "one or more frames");
    expect_error(box("material: {color_texture: {scale: 2}}"), "'image' is missing");
    expect_error("objects: [{mesh: crate.glb, nodes: {a: {material: {color_texture: {nearest: true}}}}}]",
                 "'image' is missing");
}

TEST_F(Mistakes, IncludeContradictions) {
    expect_error(box("mesh: crate.glb"), "'shape' and 'mesh' cannot both");
    expect_error(box("animation: Run"), "with a 'mesh'");
    expect_error("objects: [{name: a}]", "needs a 'shape'");
    expect_error("lights: [{type: sun, direction: [0, 0, 0]}]", "no length");
    expect_error("camera: {position: {keys: {1: [1, 0, 0], 9: [0, 0, 0]}}, look_at: [0, 0, 0]}", "at frame 9");
    expect_error("camera: {position: [0, 2, 0], look_at: [0, 0, 0], up: [0, 1, 0]}", "line of sight");
    expect_error("background: {top: '#fff'}", "both 'top' and 'bottom'");
    expect_error(layer("frost: {progress: 0.5, frost_amount: 0.5}"), "cannot both");
    expect_error(layer("{frost: {}, dissolve: {}}"), "one type");
    expect_error(layer("dissolve: {blend_texture: {layers: [dissolve]}}"), "cannot carry a dissolve");
    expect_error(layer("dissolve: {wave_frequency: 0}"), "divides by wave_frequency,");
    expect_error(layer("dissolve: {wave_frequency: 0.1, wave_phase: 2.1}"), "+ 2 - wave_phase");
    expect_error(layer("dissolve: {wave_phase: {keys: {1: 3.5, 60: 4.5}}}"), "+ 3 - wave_phase");
    EXPECT_EQ(errors(layer("dissolve: {wave_phase: {keys: {1: 3.5, 60: 4.5}, ease: step}}")), "");
}

TEST_F(Mistakes, IncludeOutputsThatWouldLoseData) {
    expect_error("frames: 1-2\noutput: a.png", "all 2 frames");
    expect_error("output: a.png", "all 2 frames", {.frames = FrameList{1, 2}});
    expect_error("frames: 1-2", "-o a.png: error", {.outputs = {"a.png"}});
    EXPECT_EQ(errors("frames: 1-2\noutput: a.png", {.frames = FrameList{2}}), "");
    EXPECT_EQ(errors("frames: 1-2\noutput: a.png", {.outputs = {"a.gif"}}), "");
    expect_error("output: [a.####.png, ./a.%04d.png]", "two outputs");
    expect_error(box("material: {color_texture: wood.png}") + "output: wood.png", "would overwrite");
    expect_error("output: {path: a.png, passes: [depth]}", "only an EXR");
    expect_error("output: {path: a.exr, bit_depth: 8}", "16 or 32");
    expect_error("output: a.####.gif", "one movie");
    expect_error("output: a.tif", "must end in");
}

TEST_F(Mistakes, IncludePassingALimit) {
    expect_error("render: {size: [16385, 1]}", "between 1 and 16384");
    expect_error("render: {bounces: 65}", "between 0 and 64");
    expect_error("objects: " + std::string(200, '[') + std::string(200, ']'), "limit of 128");
    std::string laughs = "a0: &a0 [x, x]\n";
    for (int i = 1; i < 40; ++i) {
        const std::string name = "a" + std::to_string(i);
        const std::string last = "*a" + std::to_string(i - 1);
        laughs += name + ": &" + name + " [" + last + ", " + last + "]\n";
    }
    expect_error(laughs, "limit of 2000000 values");
    std::filesystem::resize_file(folder.write("big.yaml", ""), 33'000'000);
    expect_error("include: ../big.yaml", "limit of 32 MB");
}

}  // namespace
}  // namespace hoarfrost
