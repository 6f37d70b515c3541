#include "effects/emitter.h"

#include <algorithm>

namespace hoarfrost {

vec3 Flight::at(float t) const {
    const vec3 eddy =
        glm::sin(swirl_phase + 5 * t) - glm::sin(swirl_phase) + 0.35f * t * glm::sin(2.7f * swirl_phase + 12 * t);
    return start + scale * (kick * (1 - std::exp(-4 * t)) + drift * (t * (0.45f + 0.55f * t)) + swirl * t * eddy);
}

Emitter::Emitter(const LayerContext& context, const std::vector<Site>& sources, const std::vector<vec2>& arrivals,
                 Settings settings)
    : context_(context), sources_(sources), settings_(std::move(settings)) {
    for (size_t i = 0; i < arrivals.size(); ++i) by_arrival_.emplace_back(arrivals[i].x, i);
    std::ranges::sort(by_arrival_);
}

std::optional<Flight> Emitter::flight_of(int stream, int slot, const Air& air, double frame) const {
    auto [birth, age, random] = settings_.clock.life(4 * settings_.seed + stream, slot, frame);
    const float duration = static_cast<float>(settings_.clock.lifetime()) * random.between(0.55f, 1);
    const float t = (age - random.unit()) / duration;
    if (t <= 0 || t >= 1) return {};
    const float front = settings_.front(birth);
    const auto first_from = [&](float arrival) {
        return std::ranges::lower_bound(by_arrival_, std::pair(arrival, size_t{0}));
    };
    const auto first = first_from(front + settings_.band.x);
    const auto emitting = static_cast<float>(first_from(front + settings_.band.y) - first);
    if (random.unit() * settings_.full_share * static_cast<float>(by_arrival_.size()) >= emitting) return {};
    const Site& site = sources_[first[static_cast<ptrdiff_t>(random.unit() * emitting)].second];
    // Neighbours share an eddy, which draws them into wisps.
    const vec3 phase = 9.0f * vec3(site.position.y, site.position.z, site.position.x) + 0.8f * random.direction();
    const vec3 kick = air.turbulence * random.direction();
    return Flight{context_.position_at(site, birth),
                  kick,
                  air.drift * random.between(0.4f, 1.5f),
                  phase,
                  air.turbulence,
                  duration,
                  t,
                  settings_.scale,
                  random};
}

void Emitter::for_each(int stream, int count, const Air& air, const std::function<void(int, Flight&)>& visit) const {
    for (int frame = 0; frame < context_.block.data.frames; ++frame) {
        for (int slot = 0; slot < count; ++slot) {
            if (std::optional<Flight> flight = flight_of(stream, slot, air, context_.block.frames[frame]))
                visit(frame, *flight);
        }
    }
}

void add_puff(Flight& flight, int frame, float radius, vec3 radiance, float density, const CameraData& camera,
              Particles& particles) {
    const float t = flight.age, angle = flight.random.between(0, 2 * pi) + flight.random.normal() * 0.4f * t;
    radius *= flight.scale * flight.random.between(0.7f, 1.3f) * (0.5f + 0.5f * t);
    const float shown = glm::smoothstep(0.0f, 0.25f, t) * (1 - glm::smoothstep(0.35f, 1.0f, t));
    const Sprite sprite{.shape = Sprite::Shape::puff,
                        .frame = frame,
                        .rim = radiance * shown,
                        .phase = 0.2f * t,
                        .seed = static_cast<uint32_t>(flight.random.unit() * 1e6f),
                        .density = density * shown,
                        .softness = 0.6f * radius};
    particles.add_sprite(sprite, camera, flight.at(t),
                         radius * (std::cos(angle) * camera.up + std::sin(angle) * camera.right), radius);
}

}  // namespace hoarfrost
