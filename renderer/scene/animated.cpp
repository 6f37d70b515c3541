#include "scene/animated.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hoarfrost::inline scene {
namespace {

double eased(const Ease& ease, double time) {
    if (ease.step) return 0;
    const vec4 handles = ease.handles;
    if (handles.x == handles.y && handles.z == handles.w) return time;
    // Bisection, because the curve's time may stand still at either end, where Newton's method fails.
    double low = 0;
    double high = 1;
    for (int i = 0; i < 32; ++i) {
        const double middle = 0.5 * (low + high);
        (bezier(0, handles.x, handles.z, 1, middle) < time ? low : high) = middle;
    }
    return bezier(0, handles.y, handles.w, 1, 0.5 * (low + high));
}

// This form keeps a value that two keys share exactly.
template <class T>
T blend(const T& from, const T& to, float share) {
    return from + (to - from) * share;
}

Color blend(const Color& from, const Color& to, float share) {
    return {blend(from.rgb, to.rgb, share), blend(from.alpha, to.alpha, share)};
}

bool blend(bool from, bool /*to*/, float /*share*/) { return from; }

// A key's slope: the weighted harmonic mean of those to its neighbours, and 0 where it turns (Fritsch and Butland
// 1984).
float smooth_slope(float before, float span_before, float after, float span_after) {
    if (before * after <= 0) return 0;
    return 3 * (span_before + span_after) /
           ((2 * span_after + span_before) / before + (span_after + 2 * span_before) / after);
}

// From key `index` to the next. The ends of a track are flat, unless it loops.
template <class T>
T smoothed(const Animated<T>& track, size_t index, float t) {
    const auto& keys = track.keys;
    const size_t spans = keys.size() - 1;
    const auto length = [&](size_t span) { return static_cast<float>(keys[span + 1].frame - keys[span].frame); };
    T result = keys[index].value;
    for (size_t part = 0; part * sizeof(float) < sizeof(T); ++part) {
        const auto value = [&](size_t key) { return reinterpret_cast<const float*>(&keys[key].value)[part]; };
        const auto rise = [&](size_t span) {
            return keys[span].ease.step ? 0 : (value(span + 1) - value(span)) / length(span);
        };
        const auto slope = [&](size_t key) {
            if (track.repeat != Repeat::loop && (key == 0 || key == spans)) return 0.0f;
            const size_t before = (key + spans - 1) % spans, after = key % spans;
            return smooth_slope(rise(before), length(before), rise(after), length(after));
        };
        reinterpret_cast<float*>(&result)[part] =
            blend(value(index), value(index + 1), t * t * (3 - 2 * t)) +
            length(index) * t * (1 - t) * ((1 - t) * slope(index) - t * slope(index + 1));
    }
    return result;
}

bool smoothed(const Animated<bool>& track, size_t index, float /*t*/) { return track.keys[index].value; }

double wrapped(double frame, double first, double last, Repeat repeat) {
    if (repeat == Repeat::hold) return frame;
    const double span = last - first;
    if (repeat == Repeat::ping_pong) {
        const double distance = std::abs(std::remainder(frame - first, 2 * span));
        return distance < span ? first + distance : last;
    }
    const double rest = std::fmod(frame - first, span);
    return first + (rest < 0 ? rest + span : rest);
}

}  // namespace

template <class T>
T Animated<T>::at(double frame) const {
    if (keys.empty()) return constant;
    if (keys.size() == 1) return keys.front().value;
    const double time = wrapped(frame, keys.front().frame, keys.back().frame, repeat);
    const auto next =
        std::upper_bound(keys.begin(), keys.end(), time, [](double t, const Key& key) { return t < key.frame; });
    if (next == keys.begin()) return next->value;
    const Key& key = *(next - 1);
    if (next == keys.end() || time == key.frame) return key.value;
    const double share = eased(key.ease, (time - key.frame) / (next->frame - key.frame));
    if (key.ease.smooth) return smoothed(*this, next - keys.begin() - 1, static_cast<float>(share));
    return blend(key.value, next->value, static_cast<float>(share));
}

template <class T>
void Animated<T>::narrow_to_steps(double frame, double& start, double& end) const {
    if (!moves()) return;
    const auto key_after = [&](double time) {
        return std::ranges::upper_bound(keys, wrapped(time, keys.front().frame, keys.back().frame, repeat), {},
                                        &Key::frame);
    };
    const auto own = key_after(frame);
    const auto steps_before = [&](double time) {
        const auto [first, last] = std::minmax({own, key_after(time)});
        for (auto key = std::max(first, keys.begin() + 1); key < last; ++key) {
            if ((key - 1)->ease.step && !((key - 1)->value == key->value)) return true;
        }
        return false;
    };
    for (double* limit : {&start, &end}) {
        if (!steps_before(*limit)) continue;
        // By bisection, because a repeat folds time.
        double beyond = std::exchange(*limit, frame);
        for (int i = 0; i < 20; ++i) {
            const double middle = 0.5 * (*limit + beyond);
            (steps_before(middle) ? beyond : *limit) = middle;
        }
    }
}

template struct Animated<bool>;
template struct Animated<float>;
template struct Animated<vec2>;
template struct Animated<vec3>;
template struct Animated<vec4>;
template struct Animated<Color>;

namespace {

// From the first key to a frame among the keys. Whole spans are always summed alike, so a track that has come to 0 adds
// exactly nothing.
double within_keys(const Animated<float>& track, double frame) {
    double sum = 0;
    for (size_t i = 0; i + 1 < track.keys.size() && track.keys[i].frame < frame; ++i) {
        const auto &key = track.keys[i], &next = track.keys[i + 1];
        const double length = std::min(next.frame, frame) - key.frame;
        if (key.ease.step || (key.ease.handles == Ease().handles && !key.ease.smooth)) {
            const double share = key.ease.step ? 0 : length / (next.frame - key.frame) / 2;
            sum += (key.value + (next.value - key.value) * share) * length;
            continue;
        }
        constexpr int steps = 64;
        for (int step = 0; step < steps; ++step)
            sum += track.at(key.frame + length * (step + 0.5) / steps) * length / steps;
    }
    return sum;
}

double since_first_key(const Animated<float>& track, double frame) {
    const double first = track.keys.front().frame, last = track.keys.back().frame;
    if (track.repeat == Repeat::hold) {
        return within_keys(track, frame) + std::min(frame - first, 0.0) * track.keys.front().value +
               std::max(frame - last, 0.0) * track.keys.back().value;
    }
    const double rounds = std::floor((frame - first) / (last - first)), into = frame - first - rounds * (last - first);
    const double whole = within_keys(track, last);
    const bool backwards = track.repeat == Repeat::ping_pong && std::fmod(rounds, 2) != 0;
    return rounds * whole + (backwards ? whole - within_keys(track, last - into) : within_keys(track, first + into));
}

}  // namespace

double integral(const Animated<float>& track, double from, double to) {
    return track.moves() ? since_first_key(track, to) - since_first_key(track, from) : track.at(from) * (to - from);
}

}  // namespace hoarfrost::inline scene
