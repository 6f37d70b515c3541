#include "world/shading/layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hoarfrost {
namespace {

constexpr float never = 1e30f;

// How much later frost reaches the far side than its origin, on the scale of frost_amount.
constexpr float spread_delay = 1.2f;

// A fitted dissolve's lengths, as shares of the object's size.
constexpr float fitted_border = 0.022f;
constexpr float fitted_amplitude = 0.015f;
constexpr float fitted_wavelength = 0.6f;
constexpr float fitted_noise = 0.22f;

// The edge at which this share of the finished frost shows.
float edge_for_progress(const std::vector<float>& edges, const std::vector<float>& alphas, size_t area_samples,
                        float progress) {
    // Past the last sample by this much, the glowing edge has left too.
    constexpr float clearance = 0.35f;
    auto [low, high] = std::ranges::minmax(edges);
    low -= clearance;
    high += frost_onset;
    if (progress >= 1) return low;
    const float wanted = progress * std::accumulate(alphas.begin(), alphas.begin() + area_samples, 0.0f);
    for (int step = 0; step < 16; ++step) {
        const float edge = 0.5f * (low + high);
        float shown = 0;
        for (size_t i = 0; i < area_samples; ++i) {
            shown += alphas[i] * glm::smoothstep(-frost_onset, frost_saturation, edges[i] - edge);
        }
        (shown > wanted ? low : high) = edge;
    }
    return 0.5f * (low + high);
}

// Halfway between a front that moves at an even speed and one that takes an even area: the first would swallow a
// flat top in a frame, and the second would stall on a hidden base.
float offset_for_progress(std::vector<float>& offsets, size_t area_samples, const DissolveFrame& frame,
                          float progress) {
    if (progress <= 0) return -never;
    if (progress >= 1) return never;
    const auto [low, high] = std::ranges::minmax(offsets);
    const auto rank = offsets.begin() + static_cast<ptrdiff_t>(progress * (area_samples - 1));
    std::nth_element(offsets.begin(), rank, offsets.begin() + area_samples);
    const auto [area_low, area_high] = std::minmax_element(offsets.begin(), offsets.begin() + area_samples);
    const float by_area = *rank + glm::mix(low - *area_low, high - *area_high, progress);
    const float between_samples = 0.04f * std::abs(frame.noise_influence);
    return 0.5f * (by_area + glm::mix(low, high, progress)) +
           glm::mix(-frame.border_height - between_samples, between_samples, progress);
}

}  // namespace

// A keyed speed is integrated, so that slowing down never runs backwards. In a loop the noise drifts round a circle at
// the same speed, instead of straight on.
vec2 noise_scroll(const DissolveSpec& spec, double frame, float fps) {
    if (spec.noise_loop <= 0) return {0, integral(spec.noise_speed, 0, frame) / fps};
    const double radius = integral(spec.noise_speed, 0, spec.noise_loop) / (2 * std::numbers::pi);
    const double angle = radius == 0 ? 0 : integral(spec.noise_speed, 0, std::fmod(frame, spec.noise_loop)) / radius;
    return glm::dvec2(1 - std::cos(angle), std::sin(angle)) * (radius / fps);
}

ProbePoint probe_point(const KernelInstance& instance, uint32_t triangle, vec2 barycentric, bool mesh_space,
                       int uv_set) {
    const uvec3 corners = instance.triangles[triangle];
    const auto blend = [&](const auto* values) {
        return values[corners.x] * (1 - barycentric.x - barycentric.y) + values[corners.y] * barycentric.x +
               values[corners.z] * barycentric.y;
    };
    const Placement& pattern = instance.pattern[mesh_space ? 1 : 0];
    const vec2* uvs = instance.uvs[uv_set] != nullptr ? instance.uvs[uv_set] : instance.uvs[0];
    return {vec4(instance.now.to_world.point(blend(instance.now.positions)), 0),
            vec4(pattern.to_world.point(blend(pattern.positions)), 0),
            vec4(uvs != nullptr ? blend(uvs) : vec2(0), 0, 0)};
}

vec3 LayerFit::pattern_size(const LayerContext& context, bool mesh_space) const {
    Bounds all;
    for (size_t i = 0; i < instances.size(); ++i) {
        const int object = context.graph.instances()[instances[i]].object;
        const vec3 size =
            context.scene_pose.sizes[object] * (mesh_space ? context.graph.objects()[object].model->mesh_unit : 1);
        const Bounds& bounds = mesh_space ? samples->mesh_bounds[i] : samples->model_bounds[i];
        all.extend(Bounds{bounds.low * size, bounds.high * size});
    }
    return glm::max(all.size(), 1e-9f);
}

vec3 LayerFit::current_size(const LayerContext& context, const std::vector<ProbePoint>& points) const {
    const mat4& to_world = context.scene_pose.to_world[owner];
    const mat4 from_world = glm::inverse(to_world);
    const bool is_flat = !std::isfinite(glm::determinant(from_world));
    Bounds bounds;
    for (size_t i = samples->by_area; i < points.size(); ++i) {
        const int object = context.graph.instances()[instances[samples->points[i].instance]].object;
        const vec4 in_model(vec3(points[i].pattern), 1);
        bounds.extend(vec3(object == owner || is_flat ? in_model
                                                      : from_world * (context.scene_pose.to_world[object] * in_model)));
    }
    return bounds.size() * vec3(glm::length(to_world[0]), glm::length(to_world[1]), glm::length(to_world[2]));
}

std::vector<ProbePoint> LayerFit::probe_points(const LayerContext& context, bool at_rest, bool mesh_space,
                                               int uv_set) const {
    std::vector<ProbePoint> points;
    points.reserve(samples->points.size());
    for (const CoveredShape::Samples::Point& sample : samples->points) {
        const KernelInstance& instance = context.instances[instances[sample.instance]];
        ProbePoint point = probe_point(instance, sample.triangle, sample.barycentric, mesh_space, uv_set);
        if (at_rest) {
            const vec3 in_model(probe_point(instance, sample.triangle, sample.barycentric, false, 0).pattern);
            point.world = context.scene_pose.to_world[context.graph.instances()[instances[sample.instance]].object] *
                          vec4(in_model, 1);
        }
        points.push_back(point);
    }
    return points;
}

FrostData LayerFit::frost(const FrostSpec& spec, const LayerContext& context) const {
    const double first = context.frames[0];

    FrostData data{.scale = spec.frost_scale.at(first),
                   .film_color = spec.film_color.at(first).rgb,
                   .frost_color = spec.frost_color.at(first).rgb,
                   .origin = spec.origin.at(first),
                   .mesh_space = spec.space == FrostSpace::mesh};
    data.set_seed(static_cast<int>(std::lround(spec.seed.at(first))));
    const bool fitted = spec.progress.given;
    // At rest, so that the frost does not breathe with a playing clip.
    std::vector<ProbePoint> points;
    Bounds in_world;
    if (is_fitted(spec)) {
        points = probe_points(context, true, data.mesh_space, 0);
        float reach = 1e-9f;
        for (const ProbePoint& point : points) {
            in_world.extend(vec3(point.world));
            reach = std::max(reach, glm::distance(vec3(point.pattern), data.origin));
        }
        if (spec.origin.given) data.spread = spread_delay / reach;
        if (fitted && !spec.frost_scale.given) {
            // Over the two longest sides, so that a slim model gets as many ferns as a stout one.
            const vec3 size = pattern_size(context, data.mesh_space);
            data.scale /= std::sqrt(max_component(size * vec3(size.y, size.z, size.x)));
        }
    }

    std::vector<float> edges(points.size()), alphas(points.size());
    for (size_t index = 0; index < context.frames.size(); ++index) {
        const double at = context.frames[index];
        const float amount = std::clamp(fitted ? spec.progress.at(at) : spec.frost_amount.at(at), 0.0f, 1.0f);
        FrostFrame& frame = data.frames[index];
        frame = {.opacity = spec.opacity.at(at),
                 .film_opacity = spec.film_opacity.at(at),
                 .rim_only = spec.rim_only.at(at),
                 .ground_bias = spec.ground_bias.at(at),
                 .ground_height = spec.ground_height.at(at),
                 .emission = spec.emission.at(at),
                 .edge_glow_color = spec.edge_glow_color.at(at).rgb};
        frame.set_amount(amount);
        if (spec.origin.given) frame.edge -= spread_delay * amount;
        if (!fitted) continue;
        if (!spec.ground_height.given) {
            frame.ground_level = in_world.low.y;
            frame.ground_height = std::max(in_world.size().y, 0.01f * max_component(in_world.size()) + 1e-20f);
        }
        context.probe.frost(data, static_cast<int>(index), points.data(), points.size(), edges.data(), alphas.data());
        frame.edge = edge_for_progress(edges, alphas, samples->by_area, amount);
    }
    return data;
}

DissolveData LayerFit::dissolve(const DissolveSpec& spec, const TextureSlot& noise, const LayerContext& context) const {
    const double first = context.frames[0];
    DissolveData data{
        .direction = spec.up ? 1.0f : -1.0f, .noise_texture = noise, .noise_uv_scale = spec.noise_uv_scale.at(first)};
    const bool fitted = spec.progress.given;
    std::vector<ProbePoint> points;
    float size = 1;
    if (fitted) {
        points = probe_points(context, false, false, noise.uv_set);
        const auto typical = [](vec3 extent) { return std::max(extent.y, 0.5f * max_component(extent)); };
        size = std::max(typical(current_size(context, points)), 1e-9f);
        data.noise_length = typical(pattern_size(context, false));
    }

    std::vector<float> offsets(points.size());
    for (size_t index = 0; index < context.frames.size(); ++index) {
        const double at = context.frames[index];
        const auto length = [&](const Animated<float>& value, float share) {
            return fitted && !value.given ? share * size : value.at(at);
        };

        DissolveFrame& frame = data.frames[index];
        frame = {.offset = spec.offset.at(at),
                 .border_height = length(spec.border_height, fitted_border),
                 .wave_amplitude = length(spec.wave_amplitude, fitted_amplitude),
                 .wavelengths = dissolve_wavelengths(spec.wave_frequency.at(at), spec.wave_phase.at(at)),
                 .noise_influence = length(spec.noise_influence, fitted_noise),
                 .noise_scroll = noise_scroll(spec, at, context.fps)};
        if (!fitted) continue;
        if (!spec.wave_frequency.given) frame.wavelengths *= fitted_wavelength * size;
        context.probe.dissolve(data, static_cast<int>(index), points.data(), points.size(), offsets.data());
        frame.offset = offset_for_progress(offsets, samples->by_area, frame, spec.progress.at(at));
    }
    return data;
}

}  // namespace hoarfrost
