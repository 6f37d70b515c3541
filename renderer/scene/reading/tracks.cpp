#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "scene/material_tables.h"
#include "scene/names.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline scene::reading {
namespace {

Ease read_ease(const Node& node) {
    // The handles are those of CSS's ease-in, ease-out and ease-in-out.
    static const std::array<Ease, 6> eases{
        {{}, {.step = true}, {{0.42f, 0, 1, 1}}, {{0, 0, 0.58f, 1}}, {{0.42f, 0, 0.58f, 1}}, {.smooth = true}}};
    if (!node.is_list()) return eases.at(read_choice(node, "ease", ease_choices()));
    if (node.items().size() != 4) throw mismatch(node, "ease", "[x1, y1, x2, y2]");
    const std::array handles{Parameter("x1", "").unit(), Parameter("y1", "").within(-100, 100),
                             Parameter("x2", "").unit(), Parameter("y2", "").within(-100, 100)};
    Ease ease;
    for (int i = 0; i < 4; ++i) read_value(node.items()[i], handles.at(i), ease.handles[i]);
    return ease;
}

void check_keys(const Node& map, std::string_view noun, const std::vector<std::string>& known, Report& report) {
    for (const Node& item : map.items()) {
        if (std::ranges::none_of(known, [&](const std::string& name) { return same_name(name, item.key); })) {
            report.add({item.key_place, fmt::format("{} has no parameter '{}'", noun, item.key),
                        to_number(item.key) ? "frames go under 'keys', as in {keys: {1: 0, 60: 1}}"
                                            : suggestion(item.key, known)});
        } else if (map.entry(item.key) != &item && !item.inherited) {
            report.add({item.key_place, fmt::format("'{}' is given twice", item.key)});
        }
    }
}

bool is_in_range(const Color& color, const Parameter& /*parameter*/) { return min_component(color.rgb) >= 0; }

template <int size>
bool is_in_range(const glm::vec<size, float>& value, const Parameter& parameter) {
    return std::all_of(&value.x, &value.x + size, [&](float part) { return reading::is_in_range(part, parameter); });
}

using reading::is_in_range;

// A Bezier with handles outside 0..1 swings past its keys.
template <class T>
bool overshoots_range(const Animated<T>& track, const Parameter& parameter) {
    constexpr int steps = 32;
    for (size_t i = 0; i + 1 < track.keys.size(); ++i) {
        const auto& key = track.keys[i];
        const vec4 handles = key.ease.handles;
        if (std::min(handles.y, handles.w) >= 0 && std::max(handles.y, handles.w) <= 1) continue;
        for (int step = 1; step < steps; ++step) {
            const double frame = key.frame + (track.keys[i + 1].frame - key.frame) * step / steps;
            if (!is_in_range(track.at(frame), parameter)) return true;
        }
    }
    return false;
}

template <class T>
typename Animated<T>::Key read_key(const Node& node, const Parameter& parameter, const Ease& ease, Report& report) {
    typename Animated<T>::Key key{0, {}, ease};
    read_value(Node(Node::Kind::scalar, node.key_place, node.key), Parameter("a key's frame", ""), key.frame);
    const Node* value = &node;
    if (node.is_map() && node.entry("linear") == nullptr) {
        check_keys(node, "a key", {"value", "ease"}, report);
        if (const Node* own = node.find("ease")) key.ease = read_ease(*own);
        value = node.find("value");
        if (value == nullptr) throw Diagnostic{node.place, "this key needs a 'value'"};
    }
    read_value(*value, parameter, key.value);
    return key;
}

}  // namespace

template <class T>
void read_track(const Node& node, const Parameter& parameter, Report& report, Animated<T>& out) {
    if (!node.is_map() || (node.entry("linear") != nullptr && node.entry("keys") == nullptr)) {
        T value{};
        read_value(node, parameter, value);
        out = {.constant = value, .given = true};
        return;
    }
    const size_t earlier_mistakes = report.count();
    check_keys(node, "a keyframe track", {"keys", "ease", "repeat"}, report);
    Animated<T> track{.given = true};
    Ease ease;
    if (const Node* named = node.find("ease")) report.attempt([&] { ease = read_ease(*named); });
    if (const Node* repeat = node.find("repeat")) {
        report.attempt([&] { track.repeat = static_cast<Repeat>(read_choice(*repeat, "repeat", choices(Repeat{}))); });
    }
    const Node* keys = node.find("keys");
    if (keys == nullptr && report.count() > earlier_mistakes) return;
    if (keys == nullptr || !keys->is_map() || keys->items().empty()) {
        throw Diagnostic{(keys != nullptr ? *keys : node).place, "'keys' must map one or more frames to values",
                         "as in {keys: {1: 0, 60: 1}}"};
    }
    std::set<double> frames;
    for (const Node& item : keys->items()) {
        if (item.kind == Node::Kind::unset && keys->items().size() > 1) continue;
        report.attempt([&] {
            track.keys.push_back(read_key<T>(item, parameter, ease, report));
            if (frames.insert(track.keys.back().frame).second) return;
            throw Diagnostic{item.key_place, fmt::format("frame {} has two keys", track.keys.back().frame)};
        });
    }
    if (report.count() > earlier_mistakes || track.keys.empty()) return;
    std::sort(track.keys.begin(), track.keys.end(), [](const auto& a, const auto& b) { return a.frame < b.frame; });
    track.constant = track.keys.front().value;
    if (overshoots_range(track, parameter)) {
        throw Diagnostic{node.place, fmt::format("the ease swings '{}' out of its range", parameter.name),
                         "keep y1 and y2 between 0 and 1"};
    }
    out = std::move(track);
}

template void read_track(const Node&, const Parameter&, Report&, Animated<bool>&);
template void read_track(const Node&, const Parameter&, Report&, Animated<float>&);
template void read_track(const Node&, const Parameter&, Report&, Animated<vec2>&);
template void read_track(const Node&, const Parameter&, Report&, Animated<vec3>&);
template void read_track(const Node&, const Parameter&, Report&, Animated<vec4>&);
template void read_track(const Node&, const Parameter&, Report&, Animated<Color>&);

}  // namespace hoarfrost::inline scene::reading
