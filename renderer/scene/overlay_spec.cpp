#include "scene/overlay_spec.h"

#include <algorithm>
#include <map>

namespace hoarfrost::inline scene {

namespace {

float height_of(const OverlaySpec& overlay) {
    return overlay.size *
           (overlay.text ? line_height * static_cast<float>(1 + std::ranges::count(*overlay.text, '\n')) : 1);
}

}  // namespace

std::vector<float> stacking_offsets(const std::vector<OverlaySpec>& overlays) {
    std::map<Anchor, float> taken;
    std::vector<float> offsets(overlays.size());
    // Those that come and go take turns in one place, after the others.
    for (const bool keyed : {false, true}) {
        for (size_t i = 0; i < overlays.size(); ++i) {
            const OverlaySpec& overlay = overlays[i];
            if (overlay.position.given || overlay.visible.moves() != keyed) continue;
            offsets[i] = taken[overlay.anchor];
            if (!keyed && overlay.visible.at(0)) taken[overlay.anchor] += height_of(overlay);
        }
    }
    return offsets;
}

vec2 reserved_bands(const std::vector<OverlaySpec>& overlays) {
    const std::vector<float> offsets = stacking_offsets(overlays);
    vec2 bands(0);
    for (size_t i = 0; i < overlays.size(); ++i) {
        const OverlaySpec& overlay = overlays[i];
        if (!overlay.reserve || overlay.position.given || overlay.pivot().y == 0.5f ||
            !overlay.visible.ever(std::identity()))
            continue;
        float& band = overlay.pivot().y == 0 ? bands.x : bands.y;
        band = std::max(band, overlay_margin + offsets[i] + height_of(overlay));
    }
    return glm::min(bands, 0.4f);
}

}  // namespace hoarfrost::inline scene
