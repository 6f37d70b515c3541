// What rises from a ragged front: sparks, flakes, smoke and flames.

#include <algorithm>

#include "effects/dissolve/ragged.h"
#include "effects/emitter.h"

namespace hoarfrost {

namespace {

// The time over which a spark streaks, in seconds.
constexpr float spark_exposure = 1 / 60.0f;

// As the front's own ramp does it.
vec3 cooled(vec3 color, float heat) {
    return glm::mix(color * color / std::max(max_component(color), 1e-9f), color, heat) * (heat * heat);
}

struct Fire {
    const Dissolve& dissolve;
    const LayerContext& context;
    const DissolveData& layer;
    Particles& particles;
    const BurnData& burn = layer.burn;
    const CameraData& camera = context.block.data.camera;

    void add_ember(int frame, Flight& flight) const {
        const bool is_square = burn.cell_size > 0;
        const float t = flight.age, streak = is_square ? 0
                                                       : flight.random.between(0.2f, 1.6f) * spark_exposure *
                                                             context.block.fps / flight.duration;
        const vec3 head = flight.at(t), tail = flight.at(std::max(t - streak, 0.0f));
        const float radius =
            flight.scale * dissolve.ember_size * std::exp(0.5f * flight.random.normal()) * (1 - 0.5f * t);
        const float heat = (1 - t) * flight.random.between(0.45f, 1), shown = glm::smoothstep(0.0f, 0.06f, t);
        const vec3 glow = shown * cooled(burn.border, heat), core = shown * burn.core * (0.5f * std::pow(heat, 4.0f));
        const Sprite sprite = is_square ? Sprite{Sprite::Shape::square, frame, 0.5f * (glow + core)}
                                        : Sprite{Sprite::Shape::spot, frame, 2.0f * (glow + core), glow};
        particles.add_sprite(sprite, camera, 0.5f * (head + tail), 0.5f * (head - tail), radius);
    }

    // A curled, uneven fan, with part of its rim still alight.
    void add_flake(int frame, Flight& flight, ParticleSet& set) const {
        constexpr int corners = 6;
        Random& random = flight.random;
        const float t = flight.age;
        const float radius = flight.scale * dissolve.flake_size * std::exp(0.45f * random.normal()) *
                             glm::smoothstep(0.0f, 0.08f, t) * (1 - t * t);
        const vec3 axis = random.direction(), first = glm::normalize(glm::cross(axis, random.direction()));
        const float spin = random.between(4, 12) * t;
        const vec3 across = std::cos(spin) * first + std::sin(spin) * glm::cross(axis, first), center = flight.at(t);
        if (!is_traceable(center + across)) return;
        std::array<vec3, corners> rim, glows;
        for (int i = 0; i < corners; ++i) {
            const float angle = 2 * pi * (static_cast<float>(i) + random.unit()) / corners,
                        reach = radius * random.between(0.35f, 1.3f);
            rim[i] =
                center + reach * (std::cos(angle) * across + 0.7f * std::sin(angle) * axis + 0.3f * random.direction());
            glows[i] = 0.7f * cooled(burn.border, std::max(random.between(-0.5f, 1) - 0.5f * t, 0.0f));
        }
        for (int i = 0, next = 1; i < corners; ++i, next = (i + 1) % corners) {
            set.add_in_frame(frame, {center, rim[i], rim[next]}, {vec3(0), glows[i], glows[next]});
        }
    }

    // It is lit by the fire that it leaves, and then only by the room.
    void add_smoke(int frame, Flight& flight) const {
        const float near_fire = std::pow(1 - flight.age, 5.0f);
        add_puff(flight, frame, 0.26f, 0.06f * near_fire * burn.border + vec3(0.022f, 0.021f, 0.021f), 1.3f, camera,
                 particles);
    }

    // A tongue stays on its wick, and swells and dies as the front passes.
    void add_flame(int frame, size_t wick, float arrival, vec3 drift) const {
        const double time = context.block.frames[frame];
        const float ahead = arrival - layer.frames[frame].offset, progress = dissolve.progress.at(time);
        const float strength = glm::smoothstep(-0.06f, -0.01f, ahead) * (1 - glm::smoothstep(0.0f, 0.06f, ahead)) *
                               glm::smoothstep(0.0f, 0.08f, std::min(progress, 1 - progress));
        if (strength <= 0) return;
        Random random(dissolve.seed, wick);
        const mat4 to_world = context.plan<BurnPlan>().wicks[wick].to_world(context.block.data.instances);
        const float height = glm::length(to_world[0]) * dissolve.flame_height * std::exp(0.25f * random.normal()) *
                             (0.4f + 0.6f * strength);
        const vec3 along =
            0.5f * height * glm::normalize(vec3(0, 1, 0) + 0.5f * drift / std::max(glm::length(drift), 0.4f));
        const Sprite sprite{Sprite::Shape::tongue,
                            frame,
                            strength * (0.6f * burn.border + 0.45f * burn.core),
                            0.7f * strength * cooled(burn.border, 0.47f),
                            static_cast<float>(glm::fract(2 * dissolve.clock(context.block.fps).turns(time))),
                            static_cast<uint32_t>(3 * wick),
                            2.4f * strength};
        particles.add_sprite(sprite, camera, vec3(to_world[3]) + 0.8f * along, along, 0.27f * height);
    }
};

}  // namespace

void Dissolve::add_particles(const LayerContext& context, Particles& particles) const {
    const auto& plan = context.plan<BurnPlan>();
    const auto& layer = *static_cast<const DissolveData*>(context.block.data.layers[context.layer].values.get());
    const auto arrivals = [&](const std::vector<Site>& sites) {
        return field_at(context.kernel, &layer, 0, plan.shape.points_of(sites));
    };
    const Fire fire{*this, context, layer, particles};
    const Emitter emitter(context, plan.sources, arrivals(plan.sources),
                          {clock(context.block.fps),
                           static_cast<uint64_t>(seed),
                           layer.burn.sweep.size,
                           [front = BurnFront(*this, context, layer)](int frame) { return front.at(frame); },
                           {-0.02f, 0.02f},
                           0.04f});
    const Emitter::Air air{drift.value_or(vec3(0, 0.4f, 0)), turbulence};
    const int frames = context.block.data.frames;

    emitter.for_each(0, embers, air, [&](int frame, Flight& flight) { fire.add_ember(frame, flight); });
    const Material ash{
        .color = char_color.at(context.block.frames[0]).rgb, .roughness = 1, .specular = 0.2f, .emission = vec3(1)};
    ParticleSet& set = particles.sets.emplace_back(ash, frames);
    emitter.for_each(1, flakes, air, [&](int frame, Flight& flight) { fire.add_flake(frame, flight, set); });
    emitter.for_each(2, smoke, {air.drift, 0.5f * turbulence},
                     [&](int frame, Flight& flight) { fire.add_smoke(frame, flight); });

    const std::vector<vec2> wicks = arrivals(plan.wicks);
    for (int frame = 0; frame < frames; ++frame) {
        for (size_t wick = 0; wick < wicks.size(); ++wick) fire.add_flame(frame, wick, wicks[wick].x, air.drift);
    }
}

}  // namespace hoarfrost
