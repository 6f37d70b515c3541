#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "effects/loop_clock.h"
#include "world/shading/layer_context.h"

namespace hoarfrost {

// A particle in the air. Its path is a closed form of its birth and age, so no frame needs the one before.
struct Flight {
    vec3 start, kick, drift, swirl_phase;
    float swirl;
    float duration;  // in frames
    float age;       // from 0 to 1
    float scale;     // of the unit space in the world
    Random random;   // the same all its life

    vec3 at(float t) const;
};

// Launches particles from the part of a surface that is near a front. Lengths are in the unit space.
class Emitter {
public:
    struct Settings {
        LoopClock clock;
        uint64_t seed;
        float scale;
        std::function<float(int frame)> front;
        vec2 band;         // the arrivals that emit, from the front's
        float full_share;  // of the surface, which keeps every slot busy
    };
    struct Air {
        vec3 drift;  // in a lifetime
        float turbulence;
    };

    // `arrivals` has in x the front that reaches each source.
    Emitter(const LayerContext& context, const std::vector<Site>& sources, const std::vector<vec2>& arrivals,
            Settings settings);

    // Calls visit(frame, flight) for what is in each of `count` slots, in each frame of the block.
    void for_each(int stream, int count, const Air& air, const std::function<void(int, Flight&)>& visit) const;

private:
    std::optional<Flight> flight_of(int stream, int slot, const Air& air, double frame) const;

    const LayerContext& context_;
    const std::vector<Site>& sources_;
    Settings settings_;
    std::vector<std::pair<float, size_t>> by_arrival_;
};

// Adds a cloud that swells to about `radius` and fades.
void add_puff(Flight& flight, int frame, float radius, vec3 radiance, float density, const CameraData& camera,
              Particles& particles);

}  // namespace hoarfrost
