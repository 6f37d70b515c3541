#pragma once

#include <algorithm>

#include "core/color.h"
#include "post/view_transform.h"

namespace hoarfrost::inline post {

// A premultiplied pixel through the view. Glow has light but no coverage: it gets just the alpha that its colour
// needs, so that it survives as straight alpha and never darkens what it is laid over.
inline vec4 to_display(vec4 pixel, const ViewTransform& view) {
    const vec3 light(pixel);
    const float carrier = std::max(pixel.w, std::min(max_component(light) / view.glow_level(), 1.0f));
    if (carrier <= 0) return vec4(0);
    const vec3 shown = view(light / carrier) * carrier;
    return {shown, std::max(pixel.w, max_component(shown))};
}

// Browsers blend sRGB values, not light. Where alpha is a glow's or a shadow's, and not just the `coverage` of
// surfaces, this gives the pixel that then looks the same over black and over white.
inline vec4 for_srgb_blending(vec4 shown, float coverage) {
    coverage = std::clamp(coverage, 0.0f, 1.0f);
    if (shown.w <= coverage) return shown;
    const vec3 over_black = linear_to_srgb(vec3(shown));
    const float over_white = linear_to_srgb(max_component(shown) + 1 - shown.w);
    const float share = std::min(4 * (shown.w - coverage) / std::min(shown.w, 1 - coverage), 1.0f);
    const vec4 blended = glm::mix(vec4(linear_to_srgb(vec3(shown) / shown.w), 1) * shown.w,
                                  vec4(over_black, 1 - over_white + max_component(over_black)), share);
    if (blended.w <= 0) return vec4(0);
    const vec3 straight = glm::min(vec3(blended) / blended.w, 1.0f);
    return vec4(srgb_to_linear(straight), 1) * std::min(blended.w, 1.0f);
}

// A pixel as every format but EXR shows it. The page, which is zero if there is none, goes on after the view so that
// its colour is exact. Unlit colour goes round the view too, which would take a reflection off it that it does not
// have.
inline vec4 displayed(vec4 pixel, vec4 unlit, vec4 page, float coverage, const ViewTransform& view) {
    const vec4 exact(glm::min(vec3(unlit), unlit.w), unlit.w);
    const vec4 shown =
        unlit.w > 0 ? glm::min(to_display(glm::max(pixel - unlit, 0.0f), view) + exact, 1.0f) : to_display(pixel, view);
    return page.w > 0 ? shown + page * (1 - shown.w) : for_srgb_blending(shown, coverage);
}

}  // namespace hoarfrost::inline post
