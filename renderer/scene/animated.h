#pragma once

#include <algorithm>
#include <vector>

#include "core/color.h"
#include "core/math.h"

namespace hoarfrost::inline scene {

// How a value travels from one key to the next: a CSS-style cubic Bezier, or a step that holds.
struct Ease {
    vec4 handles{0, 0, 1, 1};
    bool step = false;
    bool smooth = false;  // a curve through the keys on either side, with no corner at them and no overshoot
};

enum class Repeat { hold, loop, ping_pong };

// A value that may be keyframed. T is float, vec2, vec3, vec4, Color, or bool, which steps.
template <class T>
struct Animated {
    struct Key {
        double frame;
        T value;
        Ease ease;  // towards the next key
    };

    T constant{};
    std::vector<Key> keys;
    Repeat repeat = Repeat::hold;
    bool given = false;  // set by the scene, so it overrides a model's value or a fitted one

    T at(double frame) const;
    // Shortens a span of time around `frame` until the value takes no step within it.
    void narrow_to_steps(double frame, double& start, double& end) const;
    bool moves() const { return keys.size() > 1; }
    // Whether the constant, or else any key, passes the test.
    bool ever(auto test) const { return keys.empty() ? test(constant) : std::ranges::any_of(keys, test, &Key::value); }
};

// Over frames.
double integral(const Animated<float>& track, double from, double to);

}  // namespace hoarfrost::inline scene
