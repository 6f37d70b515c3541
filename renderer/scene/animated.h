#pragma once

#include <algorithm>
#include <array>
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

// The numbers in a value that can be keyframed.
inline std::array<float, 1> parts(bool value) { return {value ? 1.0f : 0.0f}; }
inline std::array<float, 1> parts(float value) { return {value}; }
inline std::array<float, 2> parts(vec2 value) { return {value.x, value.y}; }
inline std::array<float, 3> parts(vec3 value) { return {value.x, value.y, value.z}; }
inline std::array<float, 4> parts(vec4 value) { return {value.x, value.y, value.z, value.w}; }
inline std::array<float, 4> parts(const Color& color) { return parts(vec4(color.rgb, color.alpha)); }

// Over frames.
double integral(const Animated<float>& track, double from, double to);

}  // namespace hoarfrost::inline scene
