#include "assets/fbx/curve.h"

#include <algorithm>
#include <bit>

#include "assets/checks.h"
#include "core/math.h"

// FBX has no public specification. The rules for tangents are those that the ufbx project measured in Autodesk's tools.
namespace hoarfrost::inline assets::fbx {
namespace {

enum KeyFlag : uint32_t {
    stepped = 0x2,
    linear = 0x4,
    cubic = 0x8,
    steps_at_once = 0x100,
    tension_continuity_bias = 0x200,
    user_tangents = 0x400,
    flat_beside_equal = 0x1000,
    time_independent = 0x2000,
    no_overshoot = 0x4000,
    weighted_out = 0x1000000,
    weighted_next_in = 0x2000000,
};

}  // namespace

Curve::Curve(const Object& source, const Document& document) {
    const std::vector<int64_t> ticks = source["KeyTime"].array<int64_t>();
    const std::vector<float> values = source["KeyValueFloat"].array<float>();
    if (ticks.size() != values.size()) refuse("a curve has {} values for {} keys", values.size(), ticks.size());
    if (!std::ranges::is_sorted(ticks)) refuse("a curve has keys out of order");
    for (size_t i = 0; i < ticks.size(); ++i) {
        keys_.push_back({static_cast<double>(ticks[i]) / document.ticks_per_second, values[i], linear});
    }
    read_attributes(source, document);
    for (const auto& [name, side] :
         {std::pair("Pre-Extrapolation", &before_), std::pair("Post-Extrapolation", &after_)}) {
        const Record &type = source[name]["Type"], &repeats = source[name]["Repetition"];
        if (type)
            *side = {type.text().empty() ? static_cast<char>(type.whole()) : type.text()[0],
                     repeats ? repeats.whole() : -1};
    }
}

// Runs of keys share their flags and four numbers, which a text file gives as the bits of floats.
void Curve::read_attributes(const Object& source, const Document& document) {
    const std::vector<int32_t> flags = source["KeyAttrFlags"].array<int32_t>(),
                               runs = source["KeyAttrRefCount"].array<int32_t>();
    std::vector<float> data = source["KeyAttrDataFloat"].array<float>();
    if (!document.file.is_binary && document.file.version >= 7200) {
        const std::vector<int32_t> bits = source["KeyAttrDataFloat"].array<int32_t>();
        for (size_t i = 0; i < bits.size(); ++i) data[i] = std::bit_cast<float>(bits[i]);
    }
    data.resize(4 * flags.size());
    std::vector<vec4> key_data(keys_.size(), vec4(0));
    for (size_t run = 0, index = 0; run < std::min(runs.size(), flags.size()); ++run) {
        for (int32_t left = runs[run]; left > 0 && index < keys_.size(); --left, ++index) {
            keys_[index].flags = flags[run];
            key_data[index] = {data[4 * run], data[4 * run + 1], data[4 * run + 2], data[4 * run + 3]};
        }
    }
    for (size_t index = 0; index < keys_.size(); ++index) settle_tangents(index, key_data[index]);
}

// The slope of the straight line to the next key.
double Curve::chord(size_t from) const {
    if (from >= keys_.size() - 1 || keys_[from + 1].time <= keys_[from].time) return 0;
    return (keys_[from + 1].value - keys_[from].value) / (keys_[from + 1].time - keys_[from].time);
}

// A key's data describes the span that starts at it: its own outgoing tangent, and the next key's incoming one.
void Curve::settle_tangents(size_t index, const vec4& data) {
    Key& key = keys_[index];
    const bool is_last = index + 1 == keys_.size();
    Tangent next_in;
    if ((key.flags & stepped) != 0) return;
    if ((key.flags & cubic) == 0) {
        key.out.slope = next_in.slope = chord(index);
    } else if ((key.flags & tension_continuity_bias) != 0) {
        const double scale = (index == 0 || is_last ? 1 : 0.5) * (1 - data.x);
        const double before = chord(index - 1) * (1 + data.z) * scale, after = chord(index) * (1 - data.z) * scale;
        key.in.slope = before * (1 - data.y) + after * (1 + data.y);
        key.out.slope = before * (1 + data.y) + after * (1 - data.y);
    } else {
        const auto weights = std::bit_cast<uint32_t>(data.z);
        if ((key.flags & weighted_out) != 0) key.out.weight = std::min((weights & 0xffff) / 1e4, 1.0);
        if ((key.flags & weighted_next_in) != 0) next_in.weight = std::min((weights >> 16) / 1e4, 1.0);
        key.out.slope = data.x;
        next_in.slope = data.y;
        if ((key.flags & user_tangents) == 0) {
            // In place of its slopes, an automatic key has a bias for each side.
            key.in.slope = automatic_slope(index, -key.in.slope);
            key.out.slope = is_last ? key.in.slope : automatic_slope(index, data.x);
        }
    }
    if (!is_last) keys_[index + 1].in = next_in;
}

double Curve::automatic_slope(size_t index, double bias) const {
    const Key& key = keys_[index];
    const Key &previous = keys_[index == 0 ? 0 : index - 1], &next = keys_[std::min(index + 1, keys_.size() - 1)];
    const double before = chord(index - 1), after = chord(index);
    const bool is_end = previous.time == key.time || next.time == key.time;
    if ((key.flags & no_overshoot) != 0 && before * after <= 0) return 0;
    if (!is_end && (key.flags & flat_beside_equal) != 0 && before * after == 0) return 0;

    double slope = is_end ? before + after : (next.value - previous.value) / (next.time - previous.time);
    if ((key.flags & time_independent) == 0) {
        if (!is_end)
            slope = (slope + std::lerp(before, after, (key.time - previous.time) / (next.time - previous.time))) / 2;
        // The bias leans the slope towards one chord, in per cent. Past 500 it also adds to it outright.
        const double lean = std::abs(bias) / 100, gap = is_end ? 0 : (bias > 0 ? after : before) - slope;
        const double excess = std::max(lean - 5, 0.0);
        slope += lean * gap + std::copysign(40 * excess * excess, std::abs(gap) > 1e-5 ? gap : bias);
    }
    if ((key.flags & no_overshoot) == 0) return slope;
    const double steepest =
        std::min(std::abs(before) / std::max(key.in.weight, 1e-4), std::abs(after) / std::max(key.out.weight, 1e-4));
    return slope * after > 0 ? std::clamp(slope, -steepest, steepest) : 0;
}

double Curve::between_keys(double time) const {
    const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
    if (next == keys_.begin()) return keys_.front().value;
    if (next == keys_.end()) return keys_.back().value;
    const Key& key = *std::prev(next);
    if ((key.flags & stepped) != 0)
        return (key.flags & steps_at_once) != 0 && time > key.time ? next->value : key.value;
    const double span = next->time - key.time, share = (time - key.time) / span;
    if ((key.flags & cubic) == 0 || share == 0) return std::lerp(key.value, next->value, share);
    double t = 0;
    for (int bit = 1; bit <= 30; ++bit) {
        const double tried = t + std::ldexp(1.0, -bit);
        if (bezier(0, key.out.weight, 1 - next->in.weight, 1, tried) <= share) t = tried;
    }
    return bezier(key.value, key.value + key.out.slope * key.out.weight * span,
                  next->value - next->in.slope * next->in.weight * span, next->value, t);
}

// The types keep the slope (K), repeat (R), repeat mirrored (M), or repeat from where the last round ended (A).
double Curve::beyond_keys(double time, bool early) const {
    const Extrapolation& side = early ? before_ : after_;
    const Key &first = keys_.front(), &last = keys_.back(), &end = early ? first : last;
    const double period = last.time - first.time;
    if (side.type == 'K') return end.value + (early ? end.out : end.in).slope * (time - end.time);
    if (period <= 0 || side.repeats == 0 || (side.type != 'R' && side.type != 'M' && side.type != 'A'))
        return end.value;
    double rounds = std::abs(time - end.time) / period;
    if (side.repeats > 0) rounds = std::min(rounds, static_cast<double>(side.repeats));
    const double round = std::max(std::ceil(rounds), 1.0), share = rounds - (round - 1);
    const bool backwards = early != (side.type == 'M' && std::fmod(round, 2) == 1);
    const double rise = side.type == 'A' ? (last.value - first.value) * (early ? -round : round) : 0;
    return between_keys(std::lerp(first.time, last.time, backwards ? 1 - share : share)) + rise;
}

double Curve::at(double time) const {
    const bool early = time < keys_.front().time;
    return early || time > keys_.back().time ? beyond_keys(time, early) : between_keys(time);
}

void Curve::add_times(std::vector<double>& times) const {
    constexpr double moment = 1e-4;
    for (size_t i = 0; i < keys_.size(); ++i) {
        const Key& key = keys_[i];
        times.push_back(key.time);
        if ((key.flags & stepped) == 0 || chord(i) == 0) continue;
        times.push_back((key.flags & steps_at_once) != 0 ? key.time + moment : keys_[i + 1].time - moment);
    }
}

}  // namespace hoarfrost::inline assets::fbx
