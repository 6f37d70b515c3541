#include "effects/dissolve/ragged.h"

#include <algorithm>

namespace hoarfrost {

BurnFront::BurnFront(const Dissolve& dissolve, const LayerContext& context, const DissolveData& layer)
    : dissolve_(dissolve),
      pace_(field_at(context.kernel, &layer, 0, context.plan<BurnPlan>().shape.probes()),
            context.plan<BurnPlan>().shape.spread_points()) {}

float BurnFront::at(double frame) const {
    const float between_probes = 0.05f * dissolve_.raggedness + dissolve_.cell_size;
    return pace_.front_at(dissolve_.progress.at(frame), dissolve_.ramp_width + dissolve_.char_width + between_probes,
                          between_probes);
}

std::shared_ptr<const void> Dissolve::plan(const RestShape& shape) const {
    // About a sixth of the wicks are alight at a time.
    const float wicks = 6 * static_cast<float>(flames) * std::min(std::sqrt(shape.area() / 3), 1.0f) /
                        std::max(shape.solid_share(), 0.1f);
    return std::make_shared<BurnPlan>(BurnPlan{SweptShape(shape),
                                               shape.scatter(embers + flakes + smoke > 0 ? 16384 : 0, 2 * seed + 1),
                                               shape.scatter(std::lround(wicks), 2 * seed + 2)});
}

void Dissolve::prepare_ragged(const LayerContext& context, LayerData& data) const {
    constexpr float core_gain = 1.3f;
    const std::span<const double> frames = context.block.frames;
    const double first = frames[0];
    const float intensity = emission_intensity.at(first);
    const Sweep sweep = context.plan<BurnPlan>().shape.sweep(
        direction.value_or(vec3(0, 1, 0)) * (up ? 1.0f : -1.0f),
        origin.given ? std::optional(context.point_of(origin, first)) : std::nullopt);
    DissolveData layer{
        .is_ragged = true,
        .burn = {sweep, raggedness, cell_size, ramp_width, char_width, veins, noise_uv_scale.at(first).x,
                 static_cast<float>(seed % 251) * 7.3f, core_color.at(first).rgb * (core_gain * intensity),
                 border_color.at(first).rgb * intensity, char_color.at(first).rgb}};
    const BurnFront front(*this, context, layer);
    for (size_t index = 0; index < frames.size(); ++index) {
        layer.frames[index].offset = front.at(frames[index]);
        // Nearly all the light comes from the hotter part of the ramp.
        data.fronts[index] = {layer.frames[index].offset, 0.6f * ramp_width};
        if (progress.at(frames[index]) <= 0) data.fronts[index].solid = {-infinity, infinity};
    }
    data.spill = spill;
    data.glow = spill * luminance(0.2f * layer.burn.core + 0.4f * layer.burn.border);
    data.space = Space::anchor;
    data.field_unit = sweep.size;
    data.steepness =
        (1 + (cell_size > 0 ? 0 : burn_noise_steepness * std::abs(layer.burn.noise_scale) * raggedness)) / sweep.size;
    data.step = cell_size > 0 ? raggedness + 1.8f * cell_size : 0;
    data.values = std::make_shared<DissolveData>(layer);
}

}  // namespace hoarfrost
