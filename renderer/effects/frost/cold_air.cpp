#include "effects/emitter.h"
#include "effects/frost/frost.h"
#include "effects/frost/plan.h"

namespace hoarfrost {

void add_cold_air(const Frost& frost, const LayerContext& context, Particles& particles) {
    const auto& plan = context.plan<FrostPlan>();
    const auto& layer = *static_cast<const FrostData*>(context.block.data.layers[context.layer].values.get());
    const CameraData& camera = context.block.data.camera;
    const auto front = [&frost, pace = crust_pace(context, layer)](int frame) {
        return pace.front_at(frost.amount_at(frame), crust_lead, crust_depth);
    };
    const Emitter emitter(context, plan.sources, crust_arrivals(context, layer, plan.shape.points_of(plan.sources)),
                          {frost.clock(context.block.fps),
                           static_cast<uint64_t>(std::lround(frost.seed.at(1))),
                           layer.crust.sweep.size,
                           front,
                           {-infinity, 0},
                           0.25f});
    const vec3 wind = -layer.crust.sweep.direction * vec3(1, 0, 1);
    PerFrame left{};
    for (const PerFrame& source : context.presence(plan.sources)) {
        for (int frame = 0; frame < context.block.data.frames; ++frame)
            left[frame] += source[frame] / static_cast<float>(plan.sources.size());
    }
    // What is in the air goes with the frost, however fast that melts or is cut away.
    const auto shown = [&](int frame) {
        return glm::smoothstep(0.0f, 0.35f, frost.amount_at(context.block.frames[frame]) * left[frame]) *
               layer.frames[frame].opacity;
    };

    const vec3 haze = 0.2f * glm::mix(layer.film_color, layer.frost_color, 0.28f);
    emitter.for_each(0, frost.mist, {0.2f * wind - vec3(0, 0.42f, 0), 0.09f}, [&](int frame, Flight& flight) {
        add_puff(flight, frame, 0.3f, haze * shown(frame), 0.3f * shown(frame), camera, particles);
    });
    emitter.for_each(1, frost.motes, {0.35f * wind + vec3(0, 0.05f, 0), 0.2f}, [&](int frame, Flight& flight) {
        const float t = flight.age, size = std::exp(0.6f * flight.random.normal());
        const float strength =
            glm::smoothstep(0.0f, 0.15f, t) * (1 - glm::smoothstep(0.5f, 1.0f, t)) * shown(frame) / size;
        const bool is_star = size > 2.7f;
        const Sprite sprite{is_star ? Sprite::Shape::star : Sprite::Shape::spot, frame,
                            layer.frost_color * strength * (is_star ? 8.0f : 0.6f),
                            (is_star ? 2 : 0.4f) * layer.film_color * strength};
        particles.add_sprite(sprite, camera, flight.at(t), vec3(0), (is_star ? 0.006f : 0.0022f) * size * flight.scale);
    });
}

}  // namespace hoarfrost
