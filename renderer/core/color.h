#pragma once

#include <cmath>

#include "core/math.h"

namespace hoarfrost::inline core {

inline float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

inline float linear_to_srgb(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

inline vec3 srgb_to_linear(vec3 encoded) {
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

inline vec3 linear_to_srgb(vec3 linear) {
    return {linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b)};
}

inline float luminance(vec3 linear) { return glm::dot(linear, vec3(0.2126f, 0.7152f, 0.0722f)); }

// A colour that a user picked, held as linear Rec.709 with straight alpha.
struct Color {
    vec3 rgb{0};
    float alpha = 1;

    static Color srgb(float r, float g, float b) { return {srgb_to_linear(vec3(r, g, b))}; }
    bool operator==(const Color&) const = default;
};

}  // namespace hoarfrost::inline core
