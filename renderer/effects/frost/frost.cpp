#include "effects/frost/frost.h"

#include <algorithm>

#include "effects/frost/plan.h"
#include "effects/frost/values.h"

namespace hoarfrost {
namespace {

// How much later frost reaches the far side than its origin, on the scale of frost_amount.
constexpr float spread_delay = 1.2f;

// The edge at which this share of the finished frost shows. `field` has the edge and the alpha of each point.
float edge_for_progress(const std::vector<vec2>& field, size_t spread_points, float progress) {
    // Past the last sample by this much, the glowing edge has left too.
    constexpr float clearance = 0.35f;
    const auto [first, last] = std::ranges::minmax(field, {}, [](vec2 point) { return point.x; });
    float low = first.x - clearance, high = last.x + frost_onset;
    if (progress >= 1) return low;

    const auto shown_at = [&](float edge) {
        float shown = 0;
        for (const vec2 point : std::span(field).first(spread_points)) {
            shown += point.y * glm::smoothstep(-frost_onset, frost_saturation, point.x - edge);
        }
        return shown;
    };
    const float wanted = progress * shown_at(-infinity);
    for (int step = 0; step < 16; ++step) {
        const float edge = 0.5f * (low + high);
        (shown_at(edge) > wanted ? low : high) = edge;
    }
    return 0.5f * (low + high);
}

void lay_crust(const Frost& frost, const LayerContext& context, FrostData& layer) {
    const auto& plan = context.plan<FrostPlan>();
    layer.is_crust = true;
    layer.crust = {plan.shape.sweep(frost.direction.value_or(vec3(0)),
                                    frost.origin.given ? std::optional(layer.origin) : std::nullopt),
                   frost.raggedness,
                   frost.powder,
                   frost.feathers,
                   frost.cracks,
                   frost.patchiness,
                   frost.settling,
                   frost.relief,
                   frost.roughness,
                   plan.shelter.data()};
}

}  // namespace

std::vector<vec2> crust_arrivals(const LayerContext& context, const FrostData& layer,
                                 const std::vector<FieldPoint>& points) {
    std::vector<vec2> arrivals = field_at(context.kernel, &layer, 0, points);
    for (vec2& arrival : arrivals) arrival.x = -arrival.x;
    return arrivals;
}

Progression crust_pace(const LayerContext& context, const FrostData& layer) {
    const SweptShape& shape = context.plan<FrostPlan>().shape;
    return {crust_arrivals(context, layer, shape.probes()), shape.spread_points()};
}

std::optional<uint64_t> Frost::state_at(double frame, float fps) const {
    if (mist + motes == 0) return {};
    bool is_cold = false;
    for (int age = 0; age <= memory(fps); ++age) is_cold |= amount_at(frame - age) > 0;
    return is_cold ? Hash(clock(fps).turns(frame)).value() : 0;
}

void Frost::prepare(const LayerContext& context, LayerData& data) const {
    const std::span<const double> frames = context.block.frames;
    const double first = frames[0];

    FrostData layer{.scale = frost_scale.at(first),
                    .film_color = film_color.at(first).rgb,
                    .frost_color = frost_color.at(first).rgb,
                    .origin = context.point_of(origin, first),
                    .space = space == "mesh" ? Space::mesh : Space::model};
    layer.set_seed(static_cast<int>(std::lround(seed.at(first))));
    const bool fitted = progress.given;
    // At rest, so that the frost does not breathe with a playing clip.
    std::vector<FieldPoint> points;
    Bounds in_world;
    if (is_fitted()) {
        points = context.points(true, layer.space, 0);
        float reach = 1e-9f;
        for (const FieldPoint& point : points) {
            in_world.extend(vec3(point.world));
            reach = std::max(reach, glm::distance(vec3(point.pattern), layer.origin));
        }
        if (origin.given) layer.spread = spread_delay / reach;
        if (fitted && !frost_scale.given) {
            // Over the two longest sides, so that a slim model gets as many ferns as a stout one.
            const vec3 size = context.pattern_size(layer.space);
            layer.scale /= std::sqrt(max_component(size * vec3(size.y, size.z, size.x)));
        }
    }

    if (is_crust()) lay_crust(*this, context, layer);
    const std::optional<Progression> pace = is_crust() ? std::optional(crust_pace(context, layer)) : std::nullopt;
    for (size_t index = 0; index < frames.size(); ++index) {
        const double at = frames[index];
        const float amount = amount_at(at);
        FrostFrame& frame = layer.frames[index];
        frame = {.opacity = opacity.at(at),
                 .film_opacity = film_opacity.at(at),
                 .rim_only = rim_only.at(at),
                 .ground_bias = ground_bias.at(at),
                 .ground_height = ground_height.at(at),
                 .emission = emission.at(at),
                 .edge_glow_color = edge_glow_color.at(at).rgb};
        frame.set_amount(amount);
        if (origin.given) frame.edge -= spread_delay * amount;
        if (pace) frame.edge = -pace->front_at(amount, crust_lead, crust_depth);
        if (!fitted || pace) continue;
        if (!ground_height.given) {
            frame.ground_level = in_world.low.y;
            frame.ground_height = std::max(in_world.size().y, 0.01f * max_component(in_world.size()) + 1e-20f);
        }
        frame.edge =
            edge_for_progress(field_at(context.kernel, &layer, index, points), context.spread_points(), amount);
    }
    data.values = std::make_shared<FrostData>(layer);
}

}  // namespace hoarfrost
