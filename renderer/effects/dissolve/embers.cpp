// What leaves a ragged front. Each particle is a closed form of its birth and age, so no frame needs the one before.

#include <algorithm>

#include "effects/dissolve/ragged.h"

namespace hoarfrost {

namespace {

// The time over which a spark streaks, in seconds.
constexpr float spark_exposure = 1 / 40.0f;

// As the front's own ramp does it.
vec3 cooled(vec3 color, float heat) {
    return glm::mix(color * color / std::max(max_component(color), 1e-9f), color, heat) * (heat * heat);
}

struct Flight {
    vec3 start, kick, drift, swirl_phase;
    float swirl;
    float duration;  // in frames
    float age;       // from 0 to 1
    float scale;     // of the unit space in the world
    Random random;

    vec3 at(float t) const {
        const vec3 eddy =
            glm::sin(swirl_phase + 5 * t) - glm::sin(swirl_phase) + 0.35f * t * glm::sin(2.7f * swirl_phase + 12 * t);
        return start + scale * (kick * (1 - std::exp(-4 * t)) + drift * (t * (0.45f + 0.55f * t)) + swirl * t * eddy);
    }
};

class Emitter {
public:
    Emitter(const Dissolve& dissolve, const LayerContext& context)
        : dissolve_(dissolve),
          context_(context),
          plan_(context.plan<BurnPlan>()),
          layer_(*static_cast<const DissolveData*>(context.block.data.layers[context.layer].values.get())),
          front_(dissolve, context, layer_),
          clock_(dissolve.clock(context.block.fps)) {
        const std::vector<vec2> field = field_at(context.kernel, &layer_, 0, plan_.shape.points_of(plan_.sources));
        for (size_t i = 0; i < field.size(); ++i) by_arrival_.emplace_back(field[i].x, i);
        std::ranges::sort(by_arrival_);
    }

    void add_embers(int frame, Particles& particles) const {
        const BurnData& burn = layer_.burn;
        const bool is_square = burn.cell_size > 0;
        for (int slot = 0; slot < dissolve_.embers; ++slot) {
            std::optional<Flight> flight = flight_of(1, slot, frame);
            if (!flight) continue;
            const float t = flight->age,
                        streak = is_square ? 0 : spark_exposure * context_.block.fps / flight->duration;
            const vec3 head = flight->at(t), tail = flight->at(std::max(t - streak, 0.0f));
            const float radius =
                flight->scale * dissolve_.ember_size * std::exp(0.4f * flight->random.normal()) * (1 - 0.5f * t);
            const float heat = (1 - t) * flight->random.between(0.6f, 1), shown = glm::smoothstep(0.0f, 0.06f, t);
            const vec3 glow = shown * cooled(burn.border, heat),
                       core = shown * burn.core * (0.4f * std::pow(heat, 5.0f));
            const Sprite sprite{is_square ? Sprite::Shape::square : Sprite::Shape::spot, frame,
                                is_square ? 0.5f * (glow + core) : 2.0f * (glow + core), 2.0f * glow};
            particles.add_sprite(sprite, camera(), 0.5f * (head + tail), 0.5f * (head - tail), radius);
        }
    }

    void add_flakes(int frame, ParticleSet& set) const {
        for (int slot = 0; slot < dissolve_.flakes; ++slot) {
            std::optional<Flight> flight = flight_of(2, slot, frame);
            if (!flight) continue;
            Random& random = flight->random;
            const float t = flight->age;
            const float radius = flight->scale * dissolve_.flake_size * std::exp(0.4f * random.normal()) *
                                 glm::smoothstep(0.0f, 0.08f, t) * (1 - t * t);
            const vec3 axis = random.direction(), first = glm::normalize(glm::cross(axis, random.direction()));
            const float angle = random.between(4, 12) * t;
            const vec3 x = radius * (std::cos(angle) * first + std::sin(angle) * glm::cross(axis, first)),
                       y = radius * axis;
            const vec3 center = flight->at(t), curl = 0.4f * radius * glm::cross(glm::normalize(x), axis);
            if (!is_traceable(center + curl)) continue;
            const vec3 glow = 0.4f * cooled(layer_.burn.border, std::max(random.unit() - 1.6f * t, 0.0f));
            set.add_in_frame(frame, {center - x, center + x, center + y * random.between(0.5f, 1.2f) + 0.4f * x}, glow);
            set.add_in_frame(frame, {center + x, center - x, center - y * random.between(0.3f, 1) + curl - 0.3f * x},
                             0.2f * glow);
        }
    }

    // A tongue stays on its wick, and swells and dies as the front passes.
    void add_flames(Particles& particles) const {
        const BurnData& burn = layer_.burn;
        const std::vector<vec2> field = field_at(context_.kernel, &layer_, 0, plan_.shape.points_of(plan_.wicks));
        for (size_t i = 0; i < field.size(); ++i) {
            for (int frame = 0; frame < context_.block.data.frames; ++frame) {
                const float ahead = field[i].x - layer_.frames[frame].offset,
                            progress = dissolve_.progress.at(context_.block.frames[frame]);
                const float strength = glm::smoothstep(-0.07f, -0.01f, ahead) *
                                       (1 - glm::smoothstep(-0.01f, 0.08f, ahead)) *
                                       glm::smoothstep(0.0f, 0.08f, std::min(progress, 1 - progress));
                if (strength <= 0) continue;
                Random random(dissolve_.seed, i);
                const mat4 to_world = plan_.wicks[i].to_world(context_.block.data.instances);
                const float phase =
                    glm::fract(static_cast<float>(clock_.turns(context_.block.frames[frame])) * 3 + random.unit());
                const float height = glm::length(to_world[0]) * dissolve_.flame_height *
                                     std::exp(0.35f * random.normal()) * (0.4f + 0.6f * strength) *
                                     (1 + 0.15f * std::sin(2 * pi * phase));
                const vec3 along = 0.5f * height * glm::normalize(vec3(0, 2, 0) + drift());
                const Sprite sprite{Sprite::Shape::tongue, frame, strength * (0.16f * burn.border + 0.004f * burn.core),
                                    strength * 0.7f * cooled(burn.border, 0.4f), phase};
                const vec3 center = vec3(to_world[3]) + 0.85f * along;
                particles.add_sprite(sprite, camera(), center + 0.1f * height * towards_camera(camera(), center), along,
                                     0.22f * height);
            }
        }
    }

private:
    const CameraData& camera() const { return context_.block.data.camera; }
    vec3 drift() const { return dissolve_.drift.value_or(vec3(0, 0.4f, 0)); }

    // None if the slot is empty, as more are when little of the surface was burning at their birth.
    std::optional<Flight> flight_of(uint64_t stream, int slot, int frame) const {
        constexpr float band = 0.04f, full_blaze = 0.04f;
        auto [birth, age, random] = clock_.life(4 * dissolve_.seed + stream, slot, context_.block.frames[frame]);
        const float duration = static_cast<float>(clock_.lifetime()) * random.between(0.55f, 1);
        const float t = (age - random.unit()) / duration;
        if (t <= 0 || t >= 1) return {};
        const float front = front_.at(birth);
        const auto first = std::ranges::lower_bound(by_arrival_, std::pair(front - 0.5f * band, size_t{0}));
        const auto burning = static_cast<float>(
            std::ranges::lower_bound(by_arrival_, std::pair(front + 0.5f * band, size_t{0})) - first);
        if (random.unit() * full_blaze * static_cast<float>(by_arrival_.size()) >= burning) return {};
        const Site& site = plan_.sources[first[static_cast<ptrdiff_t>(random.unit() * burning)].second];
        // Neighbours share an eddy, which draws them into wisps.
        const vec3 phase = 9.0f * vec3(site.position.y, site.position.z, site.position.x) + 0.8f * random.direction();
        const vec3 kick = dissolve_.turbulence * random.direction();
        return Flight{context_.position_at(site, birth),
                      kick,
                      drift() * random.between(0.5f, 1.4f),
                      phase,
                      dissolve_.turbulence,
                      duration,
                      t,
                      layer_.burn.sweep.size,
                      random};
    }

    const Dissolve& dissolve_;
    const LayerContext& context_;
    const BurnPlan& plan_;
    const DissolveData& layer_;
    BurnFront front_;
    LoopClock clock_;
    std::vector<std::pair<float, size_t>> by_arrival_;  // of the sources
};

}  // namespace

void Dissolve::add_particles(const LayerContext& context, Particles& particles) const {
    const Emitter emitter(*this, context);
    const int frames = context.block.data.frames;
    const vec3 ash = glm::mix(char_color.at(context.block.frames[0]).rgb, vec3(1), 0.05f);
    ParticleSet& set =
        particles.sets.emplace_back(Material{.color = ash, .roughness = 0.8f, .emission = vec3(1)}, frames);
    for (int frame = 0; frame < frames; ++frame) {
        emitter.add_embers(frame, particles);
        emitter.add_flakes(frame, set);
    }
    emitter.add_flames(particles);
}

}  // namespace hoarfrost
