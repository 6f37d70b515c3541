#include "godot/keyframes.h"

#include <algorithm>
#include <map>

#include "godot/curve_fit.h"

namespace hoarfrost::inline godot {
namespace {

using reading::Form;
using Pointer = SceneData::json_pointer;
using Spans = std::vector<const Span*>;

SceneData numbers_in(const SceneData& value) { return value.contains("linear") ? value["linear"] : value; }

bool is_blendable(const SceneData& value) {
    const SceneData numbers = numbers_in(value);
    return numbers.is_number() || (numbers.is_array() && numbers.size() <= 4 && !numbers.empty() &&
                                   std::ranges::all_of(numbers, &SceneData::is_number));
}

// Takes the values that could have keys out of it. Of uniforms, all could that are not marked as `fixed`.
void take_keyable(SceneData& value, const Form& form, const Pointer& path, std::vector<Pointer>& found) {
    if ((form.animated || form.kind == Form::Kind::anything) && (value.is_boolean() || is_blendable(value))) {
        found.push_back(path);
        value = nullptr;
        return;
    }
    if (!value.is_structured() || (form.kind != Form::Kind::section && !form.element)) return;
    for (const auto& [key, item] : value.items()) {
        if (form.element) {
            take_keyable(item, form.element(), path / key, found);
        } else if (const reading::Field* field = form.field(key)) {
            take_keyable(item, field->form(), path / key, found);
        }
    }
}

void drop_marks(SceneData& value) {
    if (value.is_object() && value.size() == 1 && value.contains("fixed") && value["fixed"].is_array()) {
        value = SceneData(value["fixed"]);
    } else if (value.is_structured()) {
        std::ranges::for_each(value, drop_marks);
    }
}

SceneData switch_track(const std::vector<std::pair<int, bool>>& states) {
    SceneData keys = SceneData::object();
    for (size_t i = 0; i < states.size(); ++i) {
        if (i == 0 || states[i].second != states[i - 1].second)
            keys[std::to_string(states[i].first)] = states[i].second;
    }
    return {{"keys", keys}};
}

// A thousandth of its range, and for what moves far, a millimetre or its like in degrees.
double tolerance_for(const std::vector<Sample>& samples, const std::string& name) {
    glm::dvec4 low = samples[0].value, high = low;
    for (const Sample& sample : samples) low = glm::min(low, sample.value), high = glm::max(high, sample.value);
    const auto largest = [](glm::dvec4 v) { return std::max({v.x, v.y, v.z, v.w}); };
    const double coarsest = name == "rotation" || name == "fov" ? 0.02 : 0.001;
    return std::clamp(0.001 * largest(high - low), 2e-5, coarsest) + 3e-7 * largest(glm::max(high, -low));
}

SceneData track_of(const Spans& spans, const Pointer& path) {
    const SceneData& first = spans[0]->keys[path];
    if (std::ranges::all_of(spans, [&](const Span* span) { return span->keys[path] == first; })) return first;
    if (first.is_boolean()) {
        std::vector<std::pair<int, bool>> states;
        for (const Span* span : spans) states.emplace_back(span->first, span->keys[path] == true);
        return switch_track(states);
    }
    std::vector<Sample> samples;
    std::vector<const SceneData*> values;
    for (const Span* span : spans) {
        Sample sample{span->first};
        int part = 0;
        for (const SceneData& number : numbers_in(span->keys[path])) sample.value[part++] = number.get<double>();
        for (; sample.frame <= span->last; ++sample.frame) {
            samples.push_back(sample);
            values.push_back(&span->keys[path]);
        }
    }
    SceneData keys = SceneData::object();
    auto& entries = keys.get_ref<SceneData::object_t&>();
    for (const auto& [sample, ease] : fit_keys(samples, tolerance_for(samples, path.empty() ? "" : path.back()))) {
        entries.emplace_back(std::to_string(samples[sample].frame),
                             ease
                                 ? SceneData{{"value", *values[sample]}, {"ease", {0.33333, ease->x, 0.66667, ease->y}}}
                                 : *values[sample]);
    }
    return {{"keys", keys}};
}

Guise guise_of(const Spans& spans, const std::vector<Pointer>& keyable, int frames) {
    Guise guise{.keys = spans[0]->keys, .first = spans[0]->first};
    for (const Pointer& path : keyable) guise.keys[path] = track_of(spans, path);
    drop_marks(guise.keys);
    std::vector<std::pair<int, bool>> states;
    int next = 1;
    for (const Span* span : spans) {
        if (span->first > next) states.emplace_back(next, false);
        states.emplace_back(span->first, true);
        next = span->last + 1;
        guise.frames += next - span->first;
    }
    if (next <= frames) states.emplace_back(next, false);
    if (guise.frames < frames) guise.visible = switch_track(states);
    return guise;
}

}  // namespace

std::vector<Guise> guises_of(const std::vector<Span>& spans, const Form& form, int frames) {
    std::map<std::string, size_t> indices;
    std::vector<std::pair<Spans, std::vector<Pointer>>> alike;
    for (const Span& span : spans) {
        SceneData rest = span.keys;
        std::vector<Pointer> keyable;
        take_keyable(rest, form, Pointer(), keyable);
        std::string identity = rest.dump();
        for (const Pointer& path : keyable) identity += span.keys[path].is_boolean() ? 'b' : 'n';
        const auto [index, is_new] = indices.try_emplace(identity, alike.size());
        if (is_new) alike.emplace_back(Spans(), keyable);
        alike[index->second].first.push_back(&span);
    }
    std::vector<Guise> guises;
    guises.reserve(alike.size());
    for (const auto& [members, keyable] : alike) guises.push_back(guise_of(members, keyable, frames));
    return guises;
}

}  // namespace hoarfrost::inline godot
