#include "scene/digest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include "scene/scene_tables.h"

namespace hoarfrost {
namespace {

// Walks every setting that shapes a picture. A visitor has value(parameter, value), enter(name) and leave().
template <class Visitor>
class Walk {
public:
    explicit Walk(Visitor& visitor) : visitor_(visitor) {}

    template <class T>
    void visit(const Parameter& parameter, const T& value) {
        if constexpr (Tabled<T>) {
            visitor_.enter(parameter.name);
            if constexpr (std::is_same_v<T, MaterialSpec>) visitor_.value({"name", ""}, value.name);
            Table<T>::rows([&](auto member, const Parameter& row) {
                if constexpr (std::is_member_pointer_v<decltype(member)>) {
                    if (row.effect != Parameter::Effect::none) visit(row, value.*member);
                }
            });
            visitor_.leave();
        } else {
            visitor_.value(parameter, value);
        }
    }

    template <class T>
    void visit(const Parameter& parameter, const std::optional<T>& value) {
        if (value) visit(parameter, *value);
    }

    void visit(const Parameter& parameter, const Blend& blend) {
        if (blend) visit(parameter, *blend);
    }

    template <class T>
    void visit(const Parameter& parameter, const std::vector<T>& items) {
        for (const T& item : items) visit(parameter, item);
    }

    void visit(const Parameter& parameter, const NamedMaterials::value_type& named) {
        visitor_.value(parameter, named.first);
        visit(parameter, named.second);
    }

    void visit(const Parameter& /*parameter*/, const LayerSpec& layer) {
        std::visit([&]<class Spec>(const Spec& spec) { visit({Table<Spec>::section.id, ""}, spec); }, layer);
    }

private:
    Visitor& visitor_;
};

std::array<float, 1> parts(float value) { return {value}; }
std::array<float, 2> parts(vec2 value) { return {value.x, value.y}; }
std::array<float, 3> parts(vec3 value) { return {value.x, value.y, value.z}; }
std::array<float, 4> parts(vec4 value) { return {value.x, value.y, value.z, value.w}; }
std::array<float, 4> parts(const Color& color) { return parts(vec4(color.rgb, color.alpha)); }

struct SettingsWriter {
    const std::function<std::string(const Path&)>& identify;
    std::string text;
    size_t depth = 0;

    void line(std::string_view name, std::string_view content) {
        text.append(depth, ' ').append(name).append(": ").append(content).append("\n");
    }
    void enter(std::string_view name) {
        line(name, "{");
        ++depth;
    }
    void leave() { text.append(--depth, ' ').append("}\n"); }

    template <class T>
    void value(const Parameter& parameter, const T& value) {
        line(parameter.name, written(value));
    }

    template <class T>
    static std::string written(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return choices(value)[static_cast<size_t>(value)];
        } else if constexpr (std::is_integral_v<T>) {
            return fmt::to_string(value);
        } else {
            return fmt::format("{}", fmt::join(parts(value), " "));
        }
    }

    static std::string written(ivec2 size) { return fmt::format("{} {}", size.x, size.y); }
    static std::string written(const std::string& name) { return fmt::format("{:?}", name); }
    std::string written(const Path& file) const { return written(identify(file)); }

    template <class T>
    static std::string written(const Animated<T>& track) {
        if (!track.moves()) return written(track.at(0)) + (track.given ? "" : " (default)");
        std::string result = written(track.repeat);
        for (const auto& key : track.keys) {
            result += fmt::format(", {} = {} ({})", key.frame, written(key.value),
                                  key.ease.step ? "step" : written(key.ease.handles));
        }
        return result;
    }
};

struct FrameSampler {
    double frame;
    std::array<std::vector<float>, 3> values;  // by Parameter::Effect

    static void enter(std::string_view /*name*/) {}
    static void leave() {}
    static void value(const Parameter& /*parameter*/, const auto& /*constant*/) {}

    template <class T>
    void value(const Parameter& parameter, const Animated<T>& track) {
        if (!track.moves()) return;
        // Adding zero turns -0 into 0, which is the same value in other bits.
        for (const float part : parts(track.at(frame)))
            values.at(static_cast<size_t>(parameter.effect)).push_back(part + 0.0f);
    }

    uint64_t hash(Parameter::Effect effect) const {
        const std::vector<float>& list = values.at(static_cast<size_t>(effect));
        return XXH3_64bits(list.data(), list.size() * sizeof(float));
    }
};

struct KeyRange {
    double first = infinity, last = -infinity;

    static void enter(std::string_view /*name*/) {}
    static void leave() {}
    static void value(const Parameter& /*parameter*/, const auto& /*constant*/) {}

    template <class T>
    void value(const Parameter& parameter, const Animated<T>& track) {
        if (!track.moves() || parameter.effect != Parameter::Effect::weights) return;
        first = std::min(first, std::floor(track.keys.front().frame));
        last = std::max(last, std::ceil(track.keys.back().frame));
    }
};

}  // namespace

FrameList shareable_frames(const Scene& scene) {
    KeyRange range;
    Walk(range).visit({"scene", ""}, scene);
    if (range.first > range.last) return {};
    FrameList frames(static_cast<size_t>(std::min<double>(range.last - range.first + 1, max_frame_count)));
    std::iota(frames.begin(), frames.end(), static_cast<int>(std::clamp(range.first, -1e9, 1e9)));
    return frames;
}

std::string canonical_settings(const Scene& scene, const std::function<std::string(const Path&)>& identify) {
    SettingsWriter writer{identify};
    Walk(writer).visit({"scene", ""}, scene);
    writer.value({"background_given", ""}, scene.background.given);
    return std::move(writer.text);
}

FrameDigest frame_digest(const Scene& scene, double frame) {
    using Effect = Parameter::Effect;
    FrameSampler sampler{frame};
    Walk(sampler).visit({"scene", ""}, scene);
    return {sampler.hash(Effect::paths), sampler.hash(Effect::weights), sampler.hash(Effect::post)};
}

}  // namespace hoarfrost
