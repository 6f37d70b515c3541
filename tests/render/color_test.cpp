// Colours that must come out as they were given.

#include "core/color.h"
#include "output/image/codec.h"
#include "output/image/pixels.h"
#include "render/stage.h"

namespace hoarfrost::testing {
namespace {

using Colors = Stage;

TEST_F(Colors, UnlitGoesRoundTheView) {
    plain = false;
    for (const auto& [hex, levels] :
         {std::pair("3080d0", Rgba8(48, 128, 208, 255)), {"333333", {51, 51, 51, 255}}, {"ffffff", Rgba8(255)}}) {
        const std::string scene =
            std::string("render: {size: 16}\nobjects: [{shape: sphere, material: {unlit: true, color: '#") + hex +
            "'}}]";
        EXPECT_EQ(to_srgb8(render(scene).display).at(8, 8), levels) << hex;
    }
}

TEST_F(Colors, AnExrOfOursEncodesToTheSamePictureUntilItIsEdited) {
    const std::string scene =
        "render: {bloom: true}\nobjects: [{shape: plane, size: 6, shadow_catcher: true}, {shape: sphere, position: [0, "
        "0.5, 0]}, "
        "{shape: box, position: [1, 0.5, 0], material: {unlit: true, color: '#333'}}]";
    for (const char* page : {"'#3366cc'", "{top: '#fff', bottom: '#123'}", "transparent"}) {
        const Picture picture = render(scene, {std::string("background=") + page});
        std::string exr = encode_exr(picture, {}, {Provenance::none});
        EXPECT_EQ(exr.find("capDate"), std::string::npos);
        const auto worst_error = [&] {
            const Image encoded = to_display(decode_image("a.exr", exr, ViewTransform({View::neutral})).value());
            return largest_difference(encoded, to_display(to_srgb8(picture.display, page[0] == '{')));
        };
        EXPECT_LT(worst_error(), 0.01) << page;
        EXPECT_EQ(decode_image("a.exr", exr, ViewTransform({View::neutral}))->at(0, 0),
                  to_srgb8(picture.display, page[0] == '{').at(0, 0));
        exr += "edited";
        EXPECT_GT(worst_error(), 0.02) << page;
    }
}

// Four levels over 64 rows would be four bands.
TEST_F(Colors, AGradientHasNoBands) {
    const Image page =
        render("background: {top: '#202020', bottom: '#242424'}\nobjects: []", {"render.size=64"}).display;
    const Frame dithered = to_srgb8(page, true);
    for (int y = 0; y < 64; y += 4) {
        float sum = 0;
        for (int row = y; row < y + 4; ++row) {
            for (int x = 0; x < 4; ++x) sum += static_cast<float>(dithered.at(x, row).g);
        }
        EXPECT_NEAR(sum / 16, 32 + 4 * (y + 2) / 64.0, 0.1) << y;
    }
    const Frame flat = to_srgb8(Image(4, 4, vec4(Color::srgb(0.2f, 0.4f, 1).rgb, 1)), true);
    EXPECT_EQ(std::ranges::count(flat.pixels, Rgba8(51, 102, 255, 255)), 16);
}

TEST_F(Colors, GlowAndShadowLookTheSameWhenABrowserBlendsThem) {
    const auto worst_error = [&](const std::string& scene, const std::string& color, float level) {
        const Frame clear = to_srgb8(render(scene, {"background=transparent"}).display);
        const Frame on_page = to_srgb8(render(scene, {"background=" + color}).display);
        float worst = 0;
        for (size_t i = 0; i < clear.pixels.size(); ++i) {
            const vec3 blended =
                glm::mix(vec3(level), vec3(clear.pixels[i]), static_cast<float>(clear.pixels[i].a) / 255);
            worst = std::max(worst, max_component(glm::abs(blended - vec3(on_page.pixels[i]))));
        }
        return worst;
    };
    EXPECT_LE(worst_error(front_view + "render: {bloom: true}\nobjects: [{shape: sphere, size: 0.4, material: {color: "
                                       "'#000', emission: '#ff8020', emission_strength: 8}}]",
                          "[0, 0, 0]", 0),
              2);
    EXPECT_LE(
        worst_error(
            top_view +
                "objects: [{shape: plane, size: 9, shadow_catcher: true}, {shape: sphere, position: [0, 0.7, 0]}]",
            "[1, 1, 1]", 255),
        2);
}

TEST_F(Colors, OneBrightTexelLeavesTheOthersAlone) {
    Image map(128, 128, vec4(0.1f, 0.06f, 0.03f, 1));
    map.at(0, 0) = vec4(5000, 2500, 0, 1);
    write_image("glow.exr", map);
    const Image seen = render(
                           "camera: {position: [0, 5, 0], look_at: [0, 0, 0], ortho_height: 1}\nenvironment: '#000'\n"
                           "objects: [{shape: plane, material: {emission_texture: {image: glow.exr, wrap: clamp}}}]",
                           {"render.samples=1024"})
                           .scene;
    EXPECT_LT(glm::distance(vec3(seen.at(16, 16)), vec3(0.1f, 0.06f, 0.03f)), 2e-3);
    EXPECT_NEAR(mean(seen).r, 0.1 + 5000.0 / (128 * 128), 0.02);
}

TEST_F(Colors, AGroupsMaterialGoesToChildrenThatHaveNone) {
    passes = {Pass::albedo};
    const Image albedo =
        pass_of(render(front_view +
                       "objects: [{material: '#0f0', children: [{children: [{shape: box, position: [-0.5, 0, 0]}]}, "
                       "{shape: box, position: [0.5, 0, 0], material: '#f00'}]}]"),
                Pass::albedo);
    EXPECT_EQ(vec3(albedo.at(8, 16)), vec3(0, 1, 0));
    EXPECT_EQ(vec3(albedo.at(24, 16)), vec3(1, 0, 0));
}

TEST_F(Colors, AMeshCatchesShadowsAllOver) {
    folder.write("floor.obj", "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n");
    const std::string scene =
        top_view +
        "background: transparent\nlights: [{type: sun}]\n"
        "objects: [{mesh: floor.obj, position: [8, 0, 0], shadow_catcher: true}, {shape: plane, position: [0, 1, 0]}]";
    EXPECT_NEAR(mean(render(scene).scene).a, 1, 1e-3);
    EXPECT_NEAR(mean(render(scene, {"objects.0.size=10"}).scene).a, 0, 1e-3);
}

}  // namespace
}  // namespace hoarfrost::testing
