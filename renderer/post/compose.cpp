#include "post/compose.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "post/bloom.h"
#include "post/view.h"

namespace hoarfrost::inline post {

namespace {

// A sliver of a very bright surface would fill its pixel, and so step. Averaged as a view shows it, it does not (Karis
// 2013). This is the light that such an average lacks; the bloom still has it.
vec3 aliased_light(vec4 emission, float exposure) {
    const float mean = max_component(vec3(emission)) * exposure, shown = emission.w / std::max(1 - emission.w, 1e-6f);
    return shown < mean ? vec3(emission) * (1 - shown / mean) : vec3(0);
}

float halo_share(vec2 place) {
    const vec2 bell = 4.0f * place * (1.0f - place);
    const float share = bell.x * bell.y;
    return share * share * share;
}

}  // namespace

Picture compose(const Film& film, const Image& catcher, const RenderSpec& render, const ViewTransform& view,
                const BackgroundSpec& background, double frame) {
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

    const vec3 halo = render.halo.at(frame).rgb;
    Bypass& bypass = picture.bypass;
    if (background.kind == BackgroundSpec::Kind::color)
        bypass.page = {background.top.at(frame).rgb, background.bottom.at(frame).rgb};
    if (bypass.page || (!picture.opaque && !catcher.empty())) bypass.coverage = {width, height};
    bypass.unlit = film.unlit;
    for_each_pixel(film.color, [&](int x, int y) {
        vec4& pixel = picture.scene.at(x, y);
        if (film.filters_highlights) pixel -= vec4(aliased_light(film.emission.at(x, y), film.exposure) * exposure, 0);
        if (!glow.empty()) pixel += glow.at(x, y) * fade(x, y);
        pixel += vec4(halo * (halo_share((vec2(x, y) + 0.5f) / vec2(width, height)) * (1 - pixel.w)), 0);
        const vec4 unlit = bypass.unlit.empty() ? vec4(0) : bypass.unlit.at(x, y) *= vec4(vec3(exposure), 1);
        const vec4 page = bypass.page ? vec4(bypass.page->row(y, height), 1) : vec4(0);
        const float coverage = picture.opaque ? pixel.w : film.color.at(x, y).w;
        if (!bypass.coverage.empty()) bypass.coverage.at(x, y) = coverage;
        picture.display.at(x, y) = displayed(pixel, unlit, page, coverage, view);
        pixel += page * (1 - pixel.w);
    });
    return picture;
}

}  // namespace hoarfrost::inline post
