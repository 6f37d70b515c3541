#include <algorithm>

#include <fmt/format.h>

#include "effects/dissolve/dissolve.h"
#include "effects/dissolve/values.h"
#include "scene/reading/checks.h"

namespace hoarfrost {
namespace {

void refuse_zero_wavelength(const reading::Check& check, const Dissolve& dissolve, int extra) {
    const auto length = [&](double frame) {
        return dissolve_wavelengths(dissolve.wave_frequency.at(frame),
                                    dissolve.wave_phase.at(frame))[std::max(extra - 1, 0)];
    };
    const std::vector<double> frames = check.moments(dissolve.wave_frequency, dissolve.wave_phase);
    const std::string name = extra == 0 ? "wave_frequency" : fmt::format("wave_frequency + {} - wave_phase", extra);
    for (size_t i = 0; i < frames.size(); ++i) {
        // Just short of the next moment, so that a step may jump over zero.
        const double end = i + 1 < frames.size() ? std::lerp(frames[i], frames[i + 1], 1 - 1e-6) : frames[i];
        const float now = length(frames[i]);
        if (std::abs(now) >= 1e-6f && (now < 0) == (length(end) < 0)) continue;
        return check.fail(
            extra > 0 && check.has("wave_phase") ? "wave_phase" : "wave_frequency",
            fmt::format("the dissolve divides by {}, which {} 0", name, frames.size() > 1 ? "reaches" : "is"),
            "for a level border, set wave_amplitude to 0");
    }
}

}  // namespace

LayerType dissolve_type() {
    return {.section = {"dissolve", "a dissolve layer",
                        "Eats the surface along a wavy, glowing border. A name or file alone stands for `preset`.",
                        "preset"},
            .make = std::make_unique<Dissolve>,
            .pass = "border",
            .cuts = true,
            .original = 0xf335225843650b41,
            .telling_uniforms = {"borderHeight", "waveFrequency", "wavePhase", "noiseInfluence", "blendTexture",
                                 "blendUVScale", "noiseUVScale", "textureUVScale"},
            .hints = {{"texture", "set the material's 'color_texture'"}}};
}

std::vector<Setting> Dissolve::settings() {
    using P = Parameter;
    // clang-format off
    return {
        {&offset, P("offset", "The shader's own control: with `up`, the border's world height plus 1.").shareable()},
        {&progress, P("progress", "Fitted to the object: 0 is untouched, 1 is gone. Lengths left unset then scale with the object.").unit().shareable().instead_of("offset").otherwise("unset").extra()},
        {&up, P("up", "Eats from the bottom upwards; `false` eats from the top.")},
        {&border_color, P("border_color", "The border, and the inside seen through the cut.")},
        {&border_height, P("border_height", "The border's height.").at_least(0).shareable()},
        {&wave_amplitude, P("wave_amplitude", "The height of each of three waves along X.").shareable()},
        {&wave_frequency, P("wave_frequency", "The first wave's length, despite the name. No wave's length may be 0.").shareable()},
        {&wave_phase, P("wave_phase", "The other waves are `wave_frequency` + 2 and + 3 long, less this.").shareable()},
        {&emission_intensity, P("emission_intensity", "The strength of the border's glow.").at_least(0)},
        {&noise_speed, P("noise_speed", "How far the noise scrolls in a second. Keys change its pace, and never make it jump.").shareable()},
        {&noise_influence, P("noise_influence", "The height that the noise adds.").shareable()},
        {&noise_loop, P("noise_loop", "Frames after which the noise, embers and flames are back where they began; 0 is never.").at_least(0).extra()},
        {&blend_uv_scale, P("blend_uv_scale", "Scales the UVs of `blend_texture`.").or_one_number()},
        {&noise_uv_scale, P("noise_uv_scale", "Scales the noise.").or_one_number()},
        {&texture_uv_scale, P("texture_uv_scale", "Scales the UVs of the material below.").or_one_number()},
        {&blend_texture, P("blend_texture", "What the eaten part turns into. Alpha under 1 is a hole.").otherwise("a hole")},
        {&noise_texture, P("noise_texture", "Its red channel roughens the border.").otherwise("built-in 3D noise")},
        {&global_transform, P("global_transform", "Accepted and ignored.")},
        {&pattern, P("pattern", "A `ragged` front sticks to the object, and cools from `core_color` through `border_color` to char. It needs `progress`, and so do the keys below. Their lengths are shares of the object's longest side.").extra()},
        {&direction, P("direction", "The way that the front travels, in the world's axes as the object stands in frame 1. `up: false` reverses it.").otherwise("`[0, 1, 0]`").extra()},
        {&origin, P("origin", "A point in the object's space, or a node or bone, to spread from instead.").otherwise("unset").extra()},
        {&seed, P("seed", "Picks another edge and other embers.").within(0, 100'000).extra()},
        {&raggedness, P("raggedness", "The depth of the edge's bays and islands.").within(0, 10).extra()},
        {&cell_size, P("cell_size", "If not 0, the object goes in cubes of this size, and its embers are square.").unit().extra()},
        {&ramp_width, P("ramp_width", "The width of the glow.").within(1e-4, 1).extra()},
        {&core_color, P("core_color", "The hottest part of the glow.").extra()},
        {&char_width, P("char_width", "The width of the char beyond the glow.").unit().extra()},
        {&char_color, P("char_color", "The char, the flakes, and the inside seen through the cut.").extra()},
        {&veins, P("veins", "The glow of cracks in the char, or of the edges of cubes.").unit().extra()},
        {&spill, P("spill", "Multiplies the light that the glow casts, to stand for that of flames.").within(1, 100).extra()},
        {&embers, P("embers", "How many sparks are in the air at most.").within(0, 100'000).extra()},
        {&ember_size, P("ember_size", "A typical spark's radius.").within(0, 0.05).extra()},
        {&flakes, P("flakes", "How many tumbling flakes are in the air at most.").within(0, 100'000).extra()},
        {&flake_size, P("flake_size", "A typical flake's radius.").within(0, 0.05).extra()},
        {&smoke, P("smoke", "How many puffs of smoke are in the air at most.").within(0, 500).extra()},
        {&lifetime, P("lifetime", "Of sparks, flakes and smoke, in seconds. It is rounded to fit `noise_loop`.").within(0.05, 10).extra()},
        {&drift, P("drift", "How far they are carried in a lifetime, in the world's axes.").otherwise("`[0, 0.4, 0]`").extra()},
        {&turbulence, P("turbulence", "How far they swirl from that path.").unit().extra()},
        {&flames, P("flames", "About how many tongues of flame stand on the front.").within(0, 2000).extra()},
        {&flame_height, P("flame_height", "Of a typical tongue.").within(0, 0.5).extra()},
    };
    // clang-format on
}

void Dissolve::check(const reading::Check& check) const {
    if (!is_ragged()) {
        for (const int extra : {0, 2, 3}) refuse_zero_wavelength(check, *this, extra);
        for (const auto& [key, used] : {std::pair("direction", direction.has_value()),
                                        {"origin", origin.given},
                                        {"embers", embers > 0},
                                        {"flakes", flakes > 0},
                                        {"smoke", smoke > 0},
                                        {"flames", flames > 0}}) {
            if (used)
                check.fail(key, fmt::format("only a ragged dissolve has '{}'", key),
                           "add 'pattern: ragged', or start from 'preset: fire'");
        }
        return;
    }
    if (!progress.given) check.fail(check.has("offset") ? "offset" : "pattern", "a ragged dissolve needs 'progress'");
    for (const auto& [key, instead] : {std::pair("border_height", "ramp_width"),
                                       {"wave_amplitude", "raggedness"},
                                       {"noise_influence", "raggedness"},
                                       {"noise_texture", "noise_uv_scale"}}) {
        if (check.has(key))
            check.fail(key, fmt::format("a ragged dissolve has no '{}'", key), fmt::format("use '{}'", instead));
    }
}

std::vector<const void*> Dissolve::telling_values() const {
    if (!progress.given) return {};
    return {&border_height, &wave_amplitude, &wave_frequency, &noise_influence};
}

}  // namespace hoarfrost
