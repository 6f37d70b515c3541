#include "effects/dissolve/dissolve.h"

#include <algorithm>

#include "effects/dissolve/values.h"
#include "effects/sweep.h"
#include "world/shading/materials.h"

namespace hoarfrost {
namespace {

// A fitted dissolve's lengths, as shares of the object's size.
constexpr float fitted_border = 0.022f;
constexpr float fitted_amplitude = 0.015f;
constexpr float fitted_wavelength = 0.6f;
constexpr float fitted_noise = 0.22f;

// The lowest and highest world heights that the border can reach in a frame, whatever its noise.
vec2 border_heights(const DissolveData& layer, const DissolveFrame& frame) {
    const float first = (frame.offset - 1) * layer.direction, second = first + frame.border_height * layer.direction;
    const float noise = frame.noise_influence * layer.noise_peak();
    const float spread = 3 * std::abs(frame.wave_amplitude) + 1e-6f * (1 + std::abs(first));
    return {std::min(first, second) - spread - std::max(noise, 0.0f),
            std::max(first, second) + spread - std::min(noise, 0.0f)};
}

Front front_of(const DissolveData& layer, const DissolveFrame& frame, bool leaves_nothing) {
    const vec2 heights = border_heights(layer, frame);
    Front front{frame.offset, frame.border_height, heights};
    const bool up = layer.direction > 0;
    front.solid = up ? vec2(heights.y, infinity) : vec2(-infinity, heights.x);
    if (leaves_nothing) front.present = up ? vec2(heights.x, infinity) : vec2(-infinity, heights.y);
    return front;
}

}  // namespace

// A keyed speed is integrated, so that slowing down never runs backwards. In a loop the noise drifts round a circle at
// the same speed, instead of straight on.
vec2 Dissolve::noise_scroll(double frame, float fps) const {
    if (noise_loop <= 0) return {0, integral(noise_speed, 0, frame) / fps};
    const double radius = integral(noise_speed, 0, noise_loop) / (2 * std::numbers::pi);
    const double angle = radius == 0 ? 0 : integral(noise_speed, 0, std::fmod(frame, noise_loop)) / radius;
    return glm::dvec2(1 - std::cos(angle), std::sin(angle)) * (radius / fps);
}

std::optional<uint64_t> Dissolve::state_at(double frame, float fps) const {
    if (is_ragged()) {
        if (particle_count() == 0) return {};
        bool burns = false;
        for (int age = 0; age <= memory(fps); ++age)
            burns |= progress.at(frame - age) > 0 && progress.at(frame - age) < 1;
        return burns ? Hash(clock(fps).turns(frame)).value() : 0;
    }
    const bool has_front = !progress.given || (progress.at(frame) > 0 && progress.at(frame) < 1);
    return has_front && noise_influence.at(frame) != 0 ? Hash(noise_scroll(frame, fps)).value() : 0;
}

void Dissolve::stack(StackBuilder& below) const {
    const double frame = below.frame();
    for (Surface& surface : below.surfaces()) scale_uvs(surface.material, texture_uv_scale.at(frame));
    const Color color = border_color.at(frame);
    const Material matte{.color = color.rgb, .roughness = 1, .specular = 0};
    Material glowing = matte;
    glowing.emission = color.rgb * emission_intensity.at(frame);
    Cut::Region blend, border;
    bool opens = !blend_texture;
    int inside = Cut::hole;
    if (is_ragged()) {
        if (opens) inside = below.add(matte, Surface::Role::inside);
        below.cover(true);
    } else {
        if (color.alpha >= 1) border.surface = below.add(glowing, Surface::Role::plain, true);
        opens = opens || border_color.ever([](const Color& key) { return key.alpha < 1; });
    }
    if (blend_texture) {
        blend.surface = below.add(*blend_texture);
        Material& material = below.surface(blend.surface).material;
        scale_uvs(material, blend_uv_scale.at(frame));
        opens = opens || material.alpha_mode != AlphaMode::opaque;
        blend.clear_is_hole = opens;
    }
    if (is_ragged()) return below.cut({blend}, inside);
    if (opens) {
        blend.inside = below.add(matte, Surface::Role::inside);
        border.inside = below.add(glowing, Surface::Role::inside, true);
    }
    below.cut({blend, border}, blend.inside);
}

void Dissolve::prepare(const LayerContext& context, LayerData& data) const {
    if (is_ragged()) return prepare_ragged(context, data);
    const std::span<const double> frames = context.block.frames;
    const double first = frames[0];
    DissolveData layer{.direction = up ? 1.0f : -1.0f,
                       .noise_texture = noise_texture ? context.texture(*noise_texture) : TextureSlot(),
                       .noise_uv_scale = noise_uv_scale.at(first)};
    const bool fitted = progress.given;
    std::vector<FieldPoint> points;
    float size = 1;
    if (fitted) {
        points = context.points(false, Space::model, layer.noise_texture.uv_set);
        const auto typical = [](vec3 extent) { return std::max(extent.y, 0.5f * max_component(extent)); };
        size = std::max(typical(context.current_size(points)), 1e-9f);
        layer.noise_length = typical(context.pattern_size(Space::model));
    }

    for (size_t index = 0; index < frames.size(); ++index) {
        const double at = frames[index];
        const auto length = [&](const Animated<float>& value, float share) {
            return fitted && !value.given ? share * size : value.at(at);
        };

        DissolveFrame& frame = layer.frames[index];
        frame = {.offset = offset.at(at),
                 .border_height = length(border_height, fitted_border),
                 .wave_amplitude = length(wave_amplitude, fitted_amplitude),
                 .wavelengths = dissolve_wavelengths(wave_frequency.at(at), wave_phase.at(at)),
                 .noise_influence = length(noise_influence, fitted_noise),
                 .noise_scroll = noise_scroll(at, context.block.fps)};
        if (fitted) {
            if (!wave_frequency.given) frame.wavelengths *= fitted_wavelength * size;
            const float between_samples = 0.04f * std::abs(frame.noise_influence);
            frame.offset = Progression(field_at(context.kernel, &layer, index, points), context.spread_points())
                               .front_at(progress.at(at), frame.border_height + between_samples, between_samples);
        }
        data.fronts[index] = front_of(layer, frame, !blend_texture);
    }
    const Color color = border_color.at(first);
    if (color.alpha >= 1) data.glow = luminance(color.rgb * emission_intensity.at(first));
    data.uv_set = layer.noise_texture.uv_set;
    data.values = std::make_shared<DissolveData>(layer);
}

}  // namespace hoarfrost
