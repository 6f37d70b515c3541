#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/files.h"
#include "scene/animated.h"

namespace hoarfrost::inline scene {

// In reading order.
enum class Anchor { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

// Text or an image over the finished picture.
struct OverlaySpec {
    std::string where;
    std::optional<std::string> text;
    std::optional<Path> image;
    std::string object;
    Anchor anchor = Anchor::top;
    Animated<vec2> position{};
    float size = 0.09f;
    float width = 0.92f;
    Animated<bool> visible{true};
    Animated<float> opacity{1};
    std::optional<Path> font;
    Animated<Color> color{{vec3(1)}};
    float outline = 0;
    Color outline_color;
    float shadow = 0;
    bool reserve = true;

    // Of the anchor within the overlay: 0, 0.5 or 1 from its left and top.
    vec2 pivot() const { return vec2(ivec2(static_cast<int>(anchor) % 3, static_cast<int>(anchor) / 3)) / 2.0f; }
};

// Lengths here are shares of the picture's height.
inline constexpr float overlay_margin = 0.035f;
inline constexpr float line_height = 1.2f;  // in ems

// Overlays with one anchor stand in a column. These are how far each is from the start of its own.
std::vector<float> stacking_offsets(const std::vector<OverlaySpec>& overlays);

// What framing leaves to them at the top and the bottom. It does not depend on their words.
vec2 reserved_bands(const std::vector<OverlaySpec>& overlays);

}  // namespace hoarfrost::inline scene
