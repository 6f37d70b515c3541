#include "post/compose.h"

#include <algorithm>
#include <cmath>

#include "post/bloom.h"
#include "post/pixels.h"
#include "post/view.h"

namespace hoarfrost {
namespace {

// Blended on square roots, which is about as even to the eye as a page's gradient.
vec3 backdrop_row(const BackgroundSpec& background, double frame, int y, int height) {
    const vec3 top = background.top.at(frame).rgb, bottom = background.bottom.at(frame).rgb;
    if (top == bottom) return top;
    const vec3 root =
        glm::mix(glm::sqrt(top), glm::sqrt(bottom), (static_cast<float>(y) + 0.5f) / static_cast<float>(height));
    return root * root;
}

// Unlit colour goes round the view, which would take a reflection off it that it does not have.
vec4 with_unlit(vec4 pixel, vec4 unlit, View view) {
    if (unlit.w <= 0) return to_display(pixel, view);
    const vec4 exact(glm::min(vec3(unlit), unlit.w), unlit.w);
    return glm::min(to_display(glm::max(pixel - unlit, 0.0f), view) + exact, 1.0f);
}

}  // namespace

Picture compose(const Film& film, const Image& catcher, const RenderSpec& render, const BackgroundSpec& background,
                double frame) {
    const int width = film.color.width, height = film.color.height;
    const float exposure = std::exp2(render.exposure.at(frame));
    const float fade_width = render.edge_fade * static_cast<float>(height);
    const auto fade = [&](int x, int y) {
        if (fade_width <= 0) return 1.0f;
        const vec2 kept =
            glm::smoothstep(0.0f, fade_width, vec2(std::min(x, width - 1 - x), std::min(y, height - 1 - y)));
        return kept.x * kept.y;
    };

    Picture picture{Image(width, height), Image(width, height)};
    picture.opaque = background.kind != BackgroundSpec::Kind::transparent;
    const bool on_sky = background.kind == BackgroundSpec::Kind::environment;
    for_each_pixel(film.color, [&](int x, int y) {
        const vec4 pixel = film.color.at(x, y);
        const vec4 caught = catcher.empty() ? vec4(0) : catcher.at(x, y) * fade(x, y);
        const vec3 direct = film.direct.empty() ? vec3(0) : vec3(film.direct.at(x, y)) * (on_sky ? 1 - caught.w : 1);
        picture.scene.at(x, y) = {(vec3(pixel) + direct + vec3(caught)) * exposure,
                                  std::clamp(pixel.w + caught.w, 0.0f, 1.0f)};
    });
    const Image glow = bloom_of(picture.scene, {render.bloom.at(frame), render.bloom_threshold.at(frame),
                                                render.bloom_radius.at(frame) * static_cast<float>(height)});

    // The backdrop goes on after the view transform, so that a page's colour comes out exactly.
    std::vector<vec4> backdrop(height, vec4(0));
    if (background.kind == BackgroundSpec::Kind::color) {
        for (int y = 0; y < height; ++y) backdrop[y] = vec4(backdrop_row(background, frame, y, height), 1);
    }
    for_each_pixel(film.color, [&](int x, int y) {
        vec4& pixel = picture.scene.at(x, y);
        if (!glow.empty()) pixel += glow.at(x, y) * fade(x, y);
        const vec4 unlit = film.unlit.empty() ? vec4(0) : film.unlit.at(x, y) * vec4(vec3(exposure), 1);
        const vec4 shown = with_unlit(pixel, unlit, render.view);
        picture.display.at(x, y) =
            picture.opaque ? shown + backdrop[y] * (1 - shown.w) : for_srgb_blending(shown, film.color.at(x, y).w);
        pixel += backdrop[y] * (1 - pixel.w);
    });
    return picture;
}

}  // namespace hoarfrost
