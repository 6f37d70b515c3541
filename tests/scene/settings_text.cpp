#include "scene/settings_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/walk.h"

namespace hoarfrost::testing {
namespace {

struct SettingsWriter {
    std::string text;
    size_t depth = 0;

    void line(std::string_view name, std::string_view content) {
        text.append(depth, ' ').append(name).append(": ").append(content).append("\n");
    }
    template <class Spec>
    void enter(std::string_view name, const Spec& spec) {
        line(name, "{");
        ++depth;
        if constexpr (std::is_same_v<Spec, MaterialSpec> || std::is_same_v<Spec, ObjectSpec>) line("name", spec.name);
        if constexpr (std::is_same_v<Spec, BackgroundSpec>) line("given", written(spec.given));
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
    static std::string written(const Path& file) { return written(file.string()); }

    template <class T>
    static std::string written(const Animated<T>& track) {
        if (!track.moves()) return written(track.at(0)) + (track.given ? "" : " (default)");
        std::string result = written(track.repeat);
        for (const auto& key : track.keys) {
            result += fmt::format(", {} = {} ({})", key.frame, written(key.value),
                                  key.ease.step     ? "step"
                                  : key.ease.smooth ? "smooth"
                                                    : written(key.ease.handles));
        }
        return result;
    }
};

}  // namespace

std::string settings_text(const Scene& scene) {
    SettingsWriter writer;
    Walk(writer).visit({"scene", ""}, scene);
    return std::move(writer.text);
}

}  // namespace hoarfrost::testing
