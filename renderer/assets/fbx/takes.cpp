#include <algorithm>
#include <numeric>
#include <span>

#include "assets/checks.h"
#include "assets/fbx/curve.h"
#include "assets/fbx/parts.h"

// FBX animates Euler angles round pivots, on curves, in layers. Each take is sampled into keys that straight lines
// join.
namespace hoarfrost::inline assets::fbx {
namespace {

// Keys no further apart than frames were baked by the exporter. Euler angles may flip between them, so they stand.
constexpr double longest_frame = 1 / 23.9;
constexpr double shortest_step = 1 / 600.0, repeat_step = 1 / 120.0;

struct AnimationLayer {
    enum class Blend { add, replace, mix };

    Blend blend;
    bool composes_rotation, multiplies_scale;
    double weight;
    Curve weight_curve;

    double weight_at(double time) const {
        return std::clamp((weight_curve.empty() ? weight : weight_curve.at(time)) / 100, 0.0, 1.0);
    }
};

// What one layer does to one property.
struct Track {
    const AnimationLayer* layer;
    bool is_base;
    dvec3 constant;
    std::array<Curve, 3> curves;

    dvec3 at(double time) const {
        dvec3 value = constant;
        for (int i = 0; i < 3; ++i) {
            if (!curves[i].empty()) value[i] = curves[i].at(time);
        }
        return value;
    }

    bool replaces() const { return is_base || layer->blend == AnimationLayer::Blend::replace; }
    bool adds() const { return layer->blend == AnimationLayer::Blend::add; }
};

struct Property {
    dvec3 rest;
    std::vector<const Track*> tracks;

    static dvec3 summed(dvec3 below, const Track& track, double time) {
        const double weight = track.layer->weight_at(time);
        return track.replaces() ? track.at(time) : below * (track.adds() ? 1 : 1 - weight) + track.at(time) * weight;
    }

    dvec3 at(double time) const {
        dvec3 value = rest;
        for (const Track* track : tracks) value = summed(value, *track, time);
        return value;
    }

    dvec3 scale_at(double time) const {
        const auto power = [](dvec3 base, double exponent) {
            return exponent == 0 ? dvec3(1) : glm::sign(base) * glm::pow(glm::abs(base), dvec3(exponent));
        };
        dvec3 value = rest;
        for (const Track* track : tracks) {
            const double weight = track->layer->weight_at(time);
            value = track->replaces() || !track->layer->multiplies_scale
                        ? summed(value, *track, time)
                        : power(value, track->adds() ? 1 : 1 - weight) * power(track->at(time), weight);
        }
        return value;
    }

    // Layers that sum angles are taken first, and then those that compose turns.
    dquat rotation_at(double time, const Pivots& pivots) const {
        dvec3 angles = rest;
        std::vector<const Track*> composing;
        for (const Track* track : tracks) {
            if (track->replaces()) composing.clear();
            if (track->replaces() || !track->layer->composes_rotation) {
                angles = summed(angles, *track, time);
            } else {
                composing.push_back(track);
            }
        }
        dquat turned = pivots.turn(angles);
        for (const Track* track : composing) {
            const dquat own = pivots.turn(track->at(time));
            turned = glm::slerp(turned, track->adds() ? turned * own : own, track->layer->weight_at(time));
        }
        return turned;
    }
};

using Row = std::vector<float>;

// Samples a function at the given times, and between them wherever a straight line would stray from it.
class Sampler {
public:
    Sampler(const std::vector<double>& given, std::function<Row(double)> function, size_t& allowance)
        : function_(std::move(function)), allowance_(allowance) {
        for (const double time : given) {
            const Row row = function_(time);
            if (!times.empty() && time - times.back() > longest_frame) refine(time, row);
            add(time, row);
        }
    }

    std::vector<double> times;
    std::vector<Row> rows;

private:
    void add(double time, const Row& row) {
        if (allowance_-- == 0) refuse("its curves need over {} keys", max_sampled_keys);
        times.push_back(time);
        rows.push_back(row);
    }

    // Off the middle too, where an ease in and out, or two whole turns, would meet the line.
    bool is_straight(double end, const Row& last) const {
        return std::ranges::all_of(std::array{0.23, 0.5, 0.81}, [&](double share) {
            const Row row = function_(std::lerp(times.back(), end, share));
            for (size_t i = 0; i < row.size(); ++i) {
                const float from = rows.back()[i],
                            tolerance = 2e-4f + 1e-6f * std::abs(from) + 3e-3f * std::abs(last[i] - from);
                if (std::abs(row[i] - std::lerp(from, last[i], static_cast<float>(share))) > tolerance) return false;
            }
            return true;
        });
    }

    void refine(double end, const Row& last) {
        if (end - times.back() <= shortest_step || is_straight(end, last)) return;
        const double middle = std::midpoint(times.back(), end);
        const Row row = function_(middle);
        refine(middle, row);
        add(middle, row);
        refine(end, last);
    }

    std::function<Row(double)> function_;
    size_t& allowance_;
};

class Take {
public:
    Take(const Document& document, const Object& stack, size_t& allowance) : clip_{stack.name}, allowance_(allowance) {
        for (const Object* layer : stack.inputs_of("AnimationLayer")) {
            if (layer->number("Mute", 0) == 0) read_layer(document, *layer);
        }
        find_span(stack.number("LocalStart", 0) / document.ticks_per_second,
                  stack.number("LocalStop", 0) / document.ticks_per_second);
    }

    std::optional<Clip> sample(const Places& places, const Model& model) {
        if (!has_keys_) return std::nullopt;
        for (int node = 0; node < std::ssize(places.sources); ++node)
            sample_node(*places.sources[node], node, model.nodes[node]);
        for (const BlendChannel& blend : places.blend_channels) {
            const Property percent = property(*blend.source, "DeformPercent", 0);
            if (percent.tracks.empty()) continue;
            const Sampler keys(
                times_of({&percent}), [&](double time) { return blend.weights(percent.at(time).x); }, allowance_);
            add_channel(
                {.node = blend.node, .target = Channel::Target::weights, .first_weight = blend.first_target}, keys, 0,
                std::span(model.nodes[blend.node].morph_weights).subspan(blend.first_target, blend.percentages.size()));
        }
        clip_.duration = static_cast<float>(end_ - start_);
        return std::move(clip_);
    }

private:
    void read_layer(const Document& document, const Object& source) {
        const double mode = source.number("BlendMode", 0);
        using enum AnimationLayer::Blend;
        AnimationLayer& layer = layers_.emplace_back(AnimationLayer{mode == 0   ? add
                                                                    : mode == 1 ? replace
                                                                                : mix,
                                                                    source.number("RotationAccumulationMode", 0) == 0,
                                                                    source.number("ScaleAccumulationMode", 0) == 0,
                                                                    source.number("Weight", 100)});
        for (const Object* group : source.inputs_of("AnimationCurveNode")) {
            for (const auto& [target, name] : group->outputs) {
                if (name.empty()) continue;
                Track track{&layer, layers_.size() == 1, target->vector(name, dvec3(name == "Lcl Scaling" ? 1 : 0))};
                const std::array<std::string, 3> axes{group->sets("d|X") ? "d|X" : "d|" + std::string(name), "d|Y",
                                                      "d|Z"};
                for (int i = 0; i < 3; ++i) {
                    if (group->sets(axes[i])) track.constant[i] = group->number(axes[i], 0);
                }
                for (const auto& [curve, axis] : group->inputs) {
                    if (curve->is("AnimationCurve"))
                        track.curves[axis == "d|Z" ? 2 : axis == "d|Y" ? 1 : 0] = Curve(*curve, document);
                }
                if (target->is("AnimationLayer") && name == "Weight") weights_[target] = track.curves[0];
                tracks_.emplace(std::pair(target, name), std::move(track));
            }
        }
        layer.weight_curve = weights_[&source];
    }

    // From the first key to the last, within the take's own span, which is all of it if a curve runs on.
    void find_span(double take_start, double take_end) {
        bool runs_on = false;
        for (const auto& [target, track] : tracks_) {
            for (const Curve& curve : track.curves) {
                std::vector<double> times;
                curve.add_times(times);
                has_keys_ = has_keys_ || !times.empty();
                runs_on = runs_on || curve.extrapolates();
                if (times.size() > 1) start_ = std::min(start_, times.front()), end_ = std::max(end_, times.back());
            }
        }
        if (start_ > end_) start_ = end_ = 0;
        if (!(take_start < take_end && (runs_on || (take_start < end_ && take_end > start_)))) return;
        start_ = runs_on ? take_start : std::max(start_, take_start);
        end_ = runs_on ? take_end : std::min(end_, take_end);
    }

    Property property(const Object& object, std::string_view name, double otherwise) const {
        Property found{object.vector(name, dvec3(otherwise))};
        const auto [first, last] = tracks_.equal_range({&object, name});
        for (auto entry = first; entry != last; ++entry) found.tracks.push_back(&entry->second);
        return found;
    }

    std::vector<double> times_of(std::initializer_list<const Property*> properties) const {
        std::vector<double> times{start_, end_};
        bool runs_on = false;
        for (const Property* animated : properties) {
            for (const Track* track : animated->tracks) {
                track->layer->weight_curve.add_times(times);
                for (const Curve& curve : track->curves)
                    curve.add_times(times), runs_on = runs_on || curve.extrapolates();
            }
        }
        // A repeat is sampled throughout, since it has no keys to say where it turns.
        const double steps = runs_on ? std::ceil((end_ - start_) / repeat_step) : 0;
        if (!(steps < max_sampled_keys)) refuse("its curves need over {} keys", max_sampled_keys);
        for (int step = 1; step < steps; ++step) times.push_back(start_ + step * repeat_step);
        std::erase_if(times, [&](double time) { return time < start_ || time > end_; });
        std::ranges::sort(times);
        times.erase(std::unique(times.begin(), times.end()), times.end());
        return times;
    }

    // Takes as many columns as `rest` has. What never leaves its rest needs no channel, and so need not move.
    void add_channel(Channel channel, const Sampler& keys, size_t column, std::span<const float> rest) {
        bool moves = false;
        for (size_t key = 0; key < keys.times.size(); ++key) {
            const std::span values(&keys.rows[key][column], rest.size());
            moves = moves || !std::ranges::equal(values, rest);
            channel.times.push_back(static_cast<float>(keys.times[key] - start_));
            channel.values.append_range(values);
        }
        if (moves) clip_.channels.push_back(std::move(channel));
    }

    void sample_node(const Object& source, int index, const Node& rest) {
        using Target = Channel::Target;
        if (const Property shown = property(source, "Visibility", 1);
            !shown.tracks.empty() && source.number("Show", 1) != 0) {
            // A little ahead, so that rounding never puts a frame just before its own key.
            const Sampler keys(
                times_of({&shown}), [&](double time) { return Row{shown.at(time + 2e-4).x != 0 ? 1.0f : 0.0f}; },
                allowance_);
            add_channel({index, Target::visibility, Channel::Interpolation::step}, keys, 0,
                        Row{shown.rest.x != 0 ? 1.0f : 0.0f});
        }
        const Property translation = property(source, "Lcl Translation", 0),
                       rotation = property(source, "Lcl Rotation", 0), scale = property(source, "Lcl Scaling", 1);
        if (translation.tracks.empty() && rotation.tracks.empty() && scale.tracks.empty()) return;
        const Pivots pivots(source);
        const auto placed = [&](double time) {
            Node node;
            pivots.place(translation.at(time), rotation.rotation_at(time, pivots), scale.scale_at(time), node);
            const vec3 t = node.translation, s = node.scale;
            return Row{t.x, t.y, t.z, node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w,
                       s.x, s.y, s.z};
        };
        const Sampler keys(times_of({&translation, &rotation, &scale}), placed, allowance_);
        add_channel({index, Target::translation}, keys, 0, {&rest.translation.x, 3});
        add_channel({index, Target::rotation}, keys, 3, {&rest.rotation.x, 4});
        add_channel({index, Target::scale}, keys, 7, {&rest.scale.x, 3});
    }

    Clip clip_;
    size_t& allowance_;
    std::deque<AnimationLayer> layers_;
    std::map<const Object*, Curve> weights_;  // of layers, which an earlier layer may animate
    std::multimap<std::pair<const Object*, std::string_view>, Track> tracks_;
    double start_ = infinity, end_ = -infinity;
    bool has_keys_ = false;
};

}  // namespace

void read_takes(const Document& document, const Places& places, Model& model) {
    size_t allowance = max_sampled_keys;
    for (const Object& stack : document.objects) {
        if (!stack.is("AnimationStack")) continue;
        std::optional<Clip> clip = naming_errors(fmt::format("animation '{}'", stack.name), [&] {
            return Take(document, stack, allowance).sample(places, model);
        });
        if (clip) model.clips.push_back(std::move(*clip));
    }
}

}  // namespace hoarfrost::inline assets::fbx
