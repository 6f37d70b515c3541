#include "effects/shader/language/refusals.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/names.h"

namespace hoarfrost::gdshader {
namespace {

// Those that are followed, those that only steer a rasteriser, and those that are refused below.
const std::vector<std::string> known_modes{"blend_mix",
                                           "blend_add",
                                           "blend_premul_alpha",
                                           "cull_back",
                                           "cull_front",
                                           "cull_disabled",
                                           "unshaded",
                                           "specular_disabled",
                                           "skip_vertex_transform",
                                           "world_vertex_coords",

                                           "depth_draw_opaque",
                                           "depth_draw_always",
                                           "depth_draw_never",
                                           "depth_draw_alpha_prepass",
                                           "depth_prepass_alpha",
                                           "depth_test_default",
                                           "diffuse_lambert",
                                           "diffuse_lambert_wrap",
                                           "diffuse_burley",
                                           "diffuse_oren_nayar",
                                           "specular_schlick_ggx",
                                           "specular_blinn",
                                           "specular_phong",
                                           "specular_occlusion_disabled",
                                           "sss_mode_skin",
                                           "ensure_correct_normals",
                                           "shadows_disabled",
                                           "ambient_light_disabled",
                                           "vertex_lighting",
                                           "particle_trails",
                                           "alpha_to_coverage",
                                           "alpha_to_coverage_and_one",
                                           "fog_disabled",
                                           "debug_shadow_splits",
                                           "async_visible",
                                           "async_hidden",

                                           "blend_sub",
                                           "blend_mul",
                                           "wireframe",
                                           "shadow_to_opacity",
                                           "depth_test_inverted",
                                           "depth_test_disabled",
                                           "depth_test_disable",
                                           "diffuse_toon",
                                           "specular_toon"};

void refuse(const Token* token, std::string_view reason, const char* hint = "") {
    if (token != nullptr) throw Diagnostic{token->place, fmt::format("'{}' {}", token->text, reason), hint};
}

void refuse_own_lighting(const Declarations& shader) {
    constexpr const char* hint = "give 'standard_lighting: true' beside the shader to light it like any other surface";
    constexpr std::string_view reason = "sets how each lamp is drawn, but a path tracer's light comes from all around";
    constexpr size_t empty_function = 6;  // void light ( ) { }
    const Function* light = shader.function("light");
    if (light != nullptr && light->tokens.size() > empty_function) refuse(&light->name, reason, hint);
    for (const char* mode : {"diffuse_toon", "specular_toon"}) refuse(shader.mode(mode), reason, hint);
    for (const char* output : {"RADIANCE", "IRRADIANCE", "LIGHT_VERTEX"}) {
        if (!shader.names.contains(output))
            refuse(shader.use_of(output, "fragment"), "changes the light that arrives, which here is traced", hint);
    }
}

}  // namespace

void refuse_untraceable(Declarations& shader, const Consent& consent) {
    for (const Token& mode : shader.modes) {
        if (std::ranges::contains(known_modes, mode.text)) continue;
        throw Diagnostic{mode.place, fmt::format("there is no render mode '{}'", mode.text),
                         suggestion(mode.text, known_modes)};
    }
    const auto built_in = [&](const char* name, const char* function) {
        return shader.names.contains(name) ? nullptr : shader.use_of(name, function);
    };
    refuse(built_in("POSITION", "vertex"), "places vertices on the screen, but rays need them in the world",
           "move VERTEX instead");
    refuse(built_in("DEPTH", "fragment"), "writes to the depth buffer, which a path tracer lacks");
    refuse(built_in("FOG", "fragment"), "replaces the engine's fog, which is not drawn here");
    for (const char* mode : {"blend_sub", "blend_mul"})
        refuse(shader.mode(mode), "changes what is already on the screen, which a ray cannot know");
    refuse(shader.mode("wireframe"), "draws lines, which rays cannot meet",
           "the layer 'wireframe' draws a model's edges");
    refuse(shader.mode("shadow_to_opacity"), "reads the shadow maps, which a path tracer lacks",
           "use 'shadow_catcher: true'");
    refuse(shader.mode("depth_test_inverted"), "draws only what is hidden, which no ray reaches");
    for (const Token& mode : shader.stencil_modes) {
        if (mode == "read") refuse(&mode, "needs the stencil buffer, which a path tracer lacks");
    }
    for (const char* mode : {"depth_test_disabled", "depth_test_disable"}) {
        refuse(consent.depth_test ? nullptr : shader.mode(mode),
               "shows the surface through what hides it, where no ray reaches",
               "give 'depth_test: true' beside the shader to let it be hidden");
    }
    if (!consent.standard_lighting && shader.mode("unshaded") == nullptr) refuse_own_lighting(shader);
    std::erase_if(shader.functions, [](const Function& function) { return function.name == "light"; });
}

}  // namespace hoarfrost::gdshader
