#include "output/dressing/dressing.h"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "output/image/codec.h"
#include "scene/digest.h"

namespace hoarfrost::inline output {

namespace {

// Of a line's top, in ems. It centres capitals in the line.
constexpr float baseline = 0.96f;
constexpr float shadow_blur = 0.05f;  // in ems, as is its drop

vec3 encoded_color(vec3 linear) { return linear_to_srgb(glm::min(linear, 1.0f)); }

// In one pass, so that a name may hold braces too.
std::vector<std::string> lines_of(const OverlaySpec& overlay, const Dressing::Subject& subject) {
    std::vector<std::string> lines(1);
    for (std::string_view rest = *overlay.text; !rest.empty();) {
        const auto takes = [&](std::string_view word) {
            return rest.starts_with(word) && (rest.remove_prefix(word.size()), true);
        };
        if (takes("{name}")) {
            lines.back() += subject(overlay).first;
        } else if (takes("{triangles}")) {
            lines.back() += with_thousands(subject(overlay).second);
        } else if (takes("\n") || takes("\r\n")) {
            lines.emplace_back();
        } else if (takes("\t")) {
            lines.back() += ' ';
        } else {
            lines.back() += rest[0];
            rest.remove_prefix(1);
        }
    }
    return lines;
}

// Three box filters each way, moved down by their radius.
Grid<float> shadow_of(Grid<float> shape, int radius) {
    for (int pass = 0; pass < 6; ++pass) {
        Grid<float> turned(shape.height, shape.width);
        std::vector<double> sums(shape.width + 1);
        const int drop = pass == 1 ? radius : 0;
        for (int y = 0; y < shape.height; ++y) {
            for (int x = 0; x < shape.width; ++x) sums[x + 1] = sums[x] + shape.at(x, y);
            const auto before = [&](int x) { return sums[std::clamp(x - drop, 0, shape.width)]; };
            for (int x = 0; x < shape.width; ++x)
                turned.at(y, x) = static_cast<float>((before(x + radius + 1) - before(x - radius)) / (2 * radius + 1));
        }
        shape = std::move(turned);
    }
    return shape;
}

// Cropped about its centre to the shape of `size`, and scaled to that.
Frame filling(const Frame& image, ivec2 size) {
    const vec2 kept =
        vec2(size) * std::min(static_cast<float>(image.width) / size.x, static_cast<float>(image.height) / size.y);
    Frame part(std::max(std::lround(kept.x), 1L), std::max(std::lround(kept.y), 1L));
    const ivec2 corner = (size_of(image) - size_of(part)) / 2;
    for (int y = 0; y < part.height; ++y) std::copy_n(&image.at(corner.x, corner.y + y), part.width, &part.at(0, y));
    return resized(part, size);
}

// Straight alpha.
vec4 over(vec4 top, vec4 below) {
    const float alpha = top.a + below.a * (1 - top.a);
    return alpha > 0 ? vec4(glm::mix(vec3(below), vec3(top), top.a / alpha), alpha) : vec4(0);
}

bool is_light(const BackgroundSpec& background) {
    return background.kind == BackgroundSpec::Kind::color &&
           luminance(background.top.at(1).rgb + background.bottom.at(1).rgb) > 0.6f;
}

}  // namespace

Frame Dressing::read_image(const Path& file) {
    const std::string bytes = read_file(files_.emplace_back(file));
    hash_ = Hash(hash_, bytes).value();
    std::optional<Frame> image = decode_image(file, bytes, ViewTransform({View::srgb}));
    if (!image) throw InputError(fmt::format("{} is damaged or is not an image", display_path(file)));
    return std::move(*image);
}

Grid<float> Dressing::Raster::blank() const {
    return Grid<float>(static_cast<int>(size.x) + 2 * padding, static_cast<int>(size.y) + 2 * padding);
}

Grid<float> Dressing::Raster::draw_image(const Frame& source, ivec2 frame_size) {
    const vec2 room = vec2(spec->width, spec->size) * vec2(frame_size), whole = size_of(source);
    em = room.y;
    size = glm::max(glm::round(whole * std::min(room.x / whole.x, room.y / whole.y)), 1.0f);
    padding = static_cast<int>(0.25f * em) + 4;
    image = resized(source, size);
    Grid<float> shape = blank();
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) shape.at(x + padding, y + padding) = image.at(x, y).a / 255.0f;
    }
    return shape;
}

Grid<float> Dressing::Raster::draw_text(const std::vector<std::string>& lines, Font& font, ivec2 frame_size) {
    float widest = 1e-6f;
    for (const std::string& line : lines) {
        font.require_glyphs(line);
        widest = std::max(widest, font.width(line, 1));
    }
    const vec2 room = frame_size, ems(widest, static_cast<float>(lines.size()) * line_height);
    em = std::min({spec->size * room.y, spec->width * room.x / ems.x, room.y / ems.y});
    size = glm::ceil(ems * em);
    padding = static_cast<int>((0.5f + spec->outline) * em) + 4;
    letters = outline = blank();
    for (size_t row = 0; row < lines.size(); ++row) {
        const vec2 in_ems((widest - font.width(lines[row], 1)) * spec->pivot().x,
                          static_cast<float>(row) * line_height + baseline);
        const vec2 start = glm::round(in_ems * em) + static_cast<float>(padding);
        font.draw(lines[row], em, 0, start, letters);
        if (spec->outline > 0) font.draw(lines[row], em, spec->outline * em, start, outline);
    }
    Grid<float> shape = letters;
    for (size_t i = 0; i < shape.pixels.size(); ++i) shape.pixels[i] = std::max(shape.pixels[i], outline.pixels[i]);
    return shape;
}

Dressing::Dressing(const Scene& scene, const Subject& subject)
    : size_(scene.render.size), ink_(is_light(scene.background) ? 0.1f : 1.0f) {
    if (scene.background.image) backdrop_ = filling(read_image(*scene.background.image), size_);
    const std::vector<float> offsets = stacking_offsets(scene.overlays);
    std::map<Path, Font> fonts;
    const auto draw = [&](Raster& raster) {
        const OverlaySpec& overlay = *raster.spec;
        if (overlay.image) return raster.draw_image(read_image(*overlay.image), size_);
        const Path file = overlay.font.value_or(Font::own(true));
        const auto [font, is_new] = fonts.try_emplace(file, file);
        if (is_new) {
            files_.push_back(file);
            hash_ = Hash(hash_, font->second.bytes()).value();
        }
        const std::vector<std::string> lines = lines_of(overlay, subject);
        for (const std::string& line : lines) hash_ = Hash(hash_, line).value();
        return raster.draw_text(lines, font->second, size_);
    };
    for (const OverlaySpec& overlay : scene.overlays) {
        Raster raster{.spec = &overlay, .stacking_offset = offsets[rasters_.size()]};
        try {
            Grid<float> shape = draw(raster);
            const int blur = std::max(static_cast<int>(shadow_blur * raster.em), 1);
            raster.shadow = overlay.shadow > 0 ? shadow_of(std::move(shape), blur) : raster.blank();
        } catch (const InputError& error) {
            if (std::string_view(error.what()).starts_with(overlay.where)) throw;
            throw InputError(fmt::format("{}: error: {}", overlay.where, error.what()));
        }
        rasters_.push_back(std::move(raster));
        // Files count by their bytes, and not by where they lie.
        OverlaySpec look = overlay;
        look.image = look.font = std::nullopt;
        hash_ = Hash(hash_, identity_of(look), ink_).value();
    }
}

template <class Pixel>
void Dressing::lay_on(Grid<Pixel>& frame, int number) const {
    constexpr float white = std::numeric_limits<typename Pixel::value_type>::max();
    const auto unit = [](Rgba8 pixel) { return vec4(pixel) / 255.0f; };
    for (size_t i = 0; i < backdrop_.pixels.size(); ++i) {
        frame.pixels[i] =
            glm::round(over(vec4(frame.pixels[i]) / white, over(unit(backdrop_.pixels[i]), vec4(1))) * white);
    }
    for (const Raster& raster : rasters_) {
        const OverlaySpec& spec = *raster.spec;
        if (!spec.visible.at(number)) continue;
        const vec2 pivot = spec.pivot(), inwards = 1.0f - 2.0f * pivot;
        const vec2 point = spec.position.given
                               ? spec.position.at(number) * vec2(size_)
                               : pivot * vec2(size_) + (inwards * overlay_margin +
                                                        vec2(0, pivot.y == 1 ? -1 : 1) * raster.stacking_offset) *
                                                           static_cast<float>(size_.y);
        const ivec2 corner = ivec2(glm::round(point - pivot * raster.size)) - raster.padding;
        const vec4 ink = spec.color.given ? vec4(encoded_color(spec.color.at(number).rgb), spec.color.at(number).alpha)
                                          : vec4(ink_, 1);
        const vec4 edge(encoded_color(spec.outline_color.rgb), spec.outline_color.alpha);
        const float opacity = spec.opacity.at(number);
        const ivec2 low = glm::max(-corner, 0), high = glm::min(size_of(raster.shadow), size_ - corner);
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) {
                vec4 top(0, 0, 0, spec.shadow * raster.shadow.at(x, y));
                const ivec2 within = ivec2(x, y) - raster.padding;
                if (spec.text) {
                    top = over(ink * vec4(1, 1, 1, raster.letters.at(x, y)),
                               over(edge * vec4(1, 1, 1, raster.outline.at(x, y)), top));
                } else if (within == glm::clamp(within, ivec2(0), size_of(raster.image) - 1)) {
                    top = over(unit(raster.image.at(within.x, within.y)), top);
                }
                Pixel& pixel = frame.at(corner.x + x, corner.y + y);
                if (top.a > 0) pixel = glm::round(over(top * vec4(1, 1, 1, opacity), vec4(pixel) / white) * white);
                if (pixel.a == 0) pixel = Pixel(0);
            }
        }
    }
}

void Dressing::apply(Frame& frame, int number) const { lay_on(frame, number); }
void Dressing::apply(Grid<glm::u16vec4>& frame, int number) const { lay_on(frame, number); }

}  // namespace hoarfrost::inline output
