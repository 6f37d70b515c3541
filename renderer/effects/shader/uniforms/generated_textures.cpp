// Godot's gradient, curve and noise textures, from their saved properties.

#include <algorithm>

#include <fmt/format.h>
#include <glm/exponential.hpp>

#include "effects/shader/uniforms/uniforms.h"
#include "godot/noise.h"
#include "scene/reading/godot_file.h"

namespace hoarfrost::gdshader {
namespace {

using reading::Node;

// Finer ones differ by less than their 8 bits show.
constexpr float longest_ramp = 4096, largest_side = 512;

std::vector<double> numbers_of(const Node& resource, std::string_view key, std::vector<double> otherwise) {
    const Node* found = resource.find(key);
    return found != nullptr ? godot_numbers(*found) : std::move(otherwise);
}

float number_of(const Node& resource, std::string_view key, float otherwise) {
    const std::vector<double> numbers = numbers_of(resource, key, {});
    return numbers.empty() ? otherwise : static_cast<float>(std::clamp(numbers[0], -max_magnitude, max_magnitude));
}

vec2 point_of(const Node& resource, std::string_view key, vec2 otherwise) {
    const std::vector<double> numbers = numbers_of(resource, key, {});
    return numbers.size() == 2 ? vec2(numbers[0], numbers[1]) : otherwise;
}

vec3 cube_roots(vec3 v) { return {std::cbrt(v.x), std::cbrt(v.y), std::cbrt(v.z)}; }

class Gradient {
public:
    explicit Gradient(const Node& resource)
        : mode_(number_of(resource, "interpolation_mode", 0)),
          space_(number_of(resource, "interpolation_color_space", 0)) {
        const std::vector<double> offsets = numbers_of(resource, "offsets", {0, 1}),
                                  colors = numbers_of(resource, "colors", {0, 0, 0, 1, 1, 1, 1, 1});
        for (size_t i = 0; i < std::min(offsets.size(), colors.size() / 4); ++i)
            stops_.push_back({static_cast<float>(offsets[i]),
                              {colors[4 * i], colors[4 * i + 1], colors[4 * i + 2], colors[4 * i + 3]}});
        if (stops_.empty()) stops_.push_back({0, {0, 0, 0, 1}});
        std::ranges::stable_sort(stops_, {}, &Stop::offset);
    }

    vec4 at(float offset) const {
        constexpr float constant = 1, cubic = 2;
        const ptrdiff_t next = std::ranges::upper_bound(stops_, offset, {}, &Stop::offset) - stops_.begin();
        if (next == 0) return stops_[0].color;
        if (next == std::ssize(stops_) || mode_ == constant) return stops_[next - 1].color;
        const auto color = [&](ptrdiff_t i) {
            return into_space(stops_[std::clamp<ptrdiff_t>(next + i, 0, std::ssize(stops_) - 1)].color);
        };
        const float t = (offset - stops_[next - 1].offset) / (stops_[next].offset - stops_[next - 1].offset);
        const vec4 before = color(-2), from = color(-1), to = color(0), after = color(1);
        if (mode_ != cubic) return out_of_space(glm::mix(from, to, t));
        // Catmull and Rom's spline.
        return out_of_space(from + 0.5f * t *
                                       (to - before +
                                        t * (2.0f * before - 5.0f * from + 4.0f * to - after +
                                             t * (3.0f * (from - to) + after - before))));
    }

private:
    struct Stop {
        float offset;
        vec4 color;
    };

    // Oklab is a linear map of these cube roots, so they blend alike (Ottosson 2020).
    static mat3 to_cones() {
        return {0.4122214708f, 0.2119034982f, 0.0883024619f, 0.5363325363f, 0.6806995451f,
                0.2817188376f, 0.0514459929f, 0.1073969566f, 0.6299787005f};
    }

    vec4 into_space(vec4 color) const {
        if (space_ == 0) return color;
        const vec3 linear = srgb_to_linear(vec3(color));
        return {space_ == 1 ? linear : cube_roots(to_cones() * linear), color.a};
    }

    vec4 out_of_space(vec4 color) const {
        if (space_ == 0) return color;
        return {linear_to_srgb(space_ == 1 ? vec3(color) : glm::inverse(to_cones()) * vec3(color * color * color)),
                color.a};
    }

    float mode_, space_;
    std::vector<Stop> stops_;
};

// How a GradientTexture2D lays out its gradient.
class Fill {
public:
    explicit Fill(const Node& texture)
        : from_(point_of(texture, "fill_from", {0, 0})),
          span_(point_of(texture, "fill_to", {1, 0}) - from_),
          shape_(number_of(texture, "fill", 0)),
          wrap_(number_of(texture, "repeat", 0)) {}

    float offset_at(vec2 pixel) const {
        constexpr float radial = 1, square = 2, conic = 3, repeat = 1, mirror = 2;
        if (span_ == vec2(0)) return 0;
        const vec2 at = pixel - from_;
        const auto longer = [](vec2 v) { return std::max(std::abs(v.x), std::abs(v.y)); };
        const float offset =
            shape_ == radial   ? glm::length(at) / glm::length(span_)
            : shape_ == square ? longer(at) / longer(span_)
            : shape_ == conic  ? glm::fract(std::atan2(span_.x * at.y - span_.y * at.x, glm::dot(span_, at)) / (2 * pi))
                               : glm::dot(at, span_) / glm::dot(span_, span_);
        return wrap_ == repeat   ? glm::fract(offset)
               : wrap_ == mirror ? 1 - std::abs(2 * glm::fract(offset / 2) - 1)
                                 : offset;
    }

private:
    vec2 from_, span_;
    float shape_, wrap_;
};

Image bake_gradient(const Node& texture, const Node& gradient, bool is_color) {
    const bool is_2d = texture.text.ends_with("2D");
    const float usual_width = is_2d ? 64 : texture.text.ends_with("1D") ? 256 : 2048;
    Image image(static_cast<int>(
                    std::clamp(number_of(texture, "width", usual_width), 1.0f, is_2d ? largest_side : longest_ramp)),
                static_cast<int>(is_2d ? std::clamp(number_of(texture, "height", 64), 1.0f, largest_side) : 1));
    const Gradient colors(gradient);
    const bool is_hdr = number_of(texture, "use_hdr", 0) != 0;
    const Fill fill(texture);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const vec2 pixel = vec2(x, y) / glm::max(vec2(image.width, image.height) - 1.0f, 1.0f);
            vec4& color = image.at(x, y) = colors.at(is_2d ? fill.offset_at(pixel) : pixel.x);
            // A texture of floats is never decoded.
            if (is_hdr) continue;
            color = glm::round(glm::clamp(color, 0.0f, 1.0f) * 255.0f) / 255.0f;
            if (is_color) color = {srgb_to_linear(vec3(color)), color.a};
        }
    }
    return image;
}

// Each point is its place, its two slopes and their modes. Between two, the height is a cubic Bezier of the share of
// the way.
void bake_curve(const Node* curve, int channel, Image& image) {
    constexpr size_t stride = 6;
    const std::vector<double> data = curve != nullptr ? numbers_of(*curve, "_data", {}) : std::vector<double>();
    size_t next = 0;
    for (int x = 0; data.size() >= stride && x < image.width; ++x) {
        const double at = static_cast<double>(x) / image.width;
        while (next + stride <= data.size() && data[next] <= at) next += stride;
        double height = data[(next == 0 ? 0 : next - stride) + 1];
        if (next > 0 && next + stride <= data.size()) {
            const double *from = &data[next - stride], *to = &data[next];
            const double width = to[0] - from[0], t = (at - from[0]) / width;
            height = bezier(from[1], from[1] + from[3] * width / 3, to[1] - to[2] * width / 3, to[1], t);
        }
        image.at(x, 0)[channel] = static_cast<float>(height);
    }
}

}  // namespace

Image bake_texture(const Node& resource, bool is_color) {
    const std::string& type = resource.text;
    if (const Node* gradient = resource.find("gradient"); gradient != nullptr && type.starts_with("GradientTexture"))
        return bake_gradient(resource, *gradient, is_color);
    if ((type == "NoiseTexture2D" || type == "NoiseTexture3D") && resource.find("noise") != nullptr) {
        Image image = baked_noise(resource);
        for (size_t i = 0; is_color && i < image.pixels.size(); ++i)
            image.pixels[i] = {srgb_to_linear(vec3(image.pixels[i])), image.pixels[i].a};
        return image;
    }
    if (type != "CurveTexture" && type != "CurveXYZTexture") {
        throw Diagnostic{resource.place, fmt::format("only Godot can make this {:.60}", type),
                         "'hoarfrost import FILE.tres -o FOLDER' saves it as an image, or give one under 'uniforms'"};
    }
    Image image(static_cast<int>(std::clamp(number_of(resource, "width", 256), 1.0f, longest_ramp)), 1, {0, 0, 0, 1});
    const int channels = number_of(resource, "texture_mode", 0) == 1 ? 1 : 3;
    for (int channel = 0; channel < channels; ++channel)
        bake_curve(resource.find(type == "CurveTexture" ? "curve" : std::string("curve_") + "xyz"[channel]), channel,
                   image);
    return image;
}

}  // namespace hoarfrost::gdshader
