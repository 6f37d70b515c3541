#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"
#include "scene/output_spec.h"

namespace hoarfrost::inline post {

struct PassImage {
    std::vector<std::string> channels;              // full EXR names, such as "albedo.R" or "Z"
    std::vector<float> values;                      // interleaved, top row first
    bool is_data = false;                           // must be stored as 32-bit floats, without loss
    std::map<std::string, std::string> attributes;  // for the EXR header
};

// A colour or gradient that lies behind the picture, after the view.
struct Page {
    vec3 top, bottom;

    bool is_gradient() const { return top != bottom; }

    // Blended on square roots, which is about as even to the eye as a web page's gradient.
    vec3 row(int y, int height) const {
        if (!is_gradient()) return top;
        const vec3 root =
            glm::mix(glm::sqrt(top), glm::sqrt(bottom), (static_cast<float>(y) + 0.5f) / static_cast<float>(height));
        return root * root;
    }
};

// What goes round the view. With it, a scene-referred image gives the displayed one.
struct Bypass {
    std::optional<Page> page;
    Grid<float> coverage;  // alpha before the page went on; on a clear page, alpha without shadows; else empty
    Image unlit;           // may be empty
};

// A finished frame. Both images are linear Rec.709 and premultiplied.
struct Picture {
    Image scene;    // scene-referred, for EXR; colour may exceed alpha where there is glow
    Image display;  // after the view transform, for every other format; 0 <= colour <= alpha <= 1
    Bypass bypass;
    std::map<Pass, PassImage> passes;
    bool opaque = true;  // the background is not transparent, so only EXR needs an alpha channel
    float fps = 25;
};

}  // namespace hoarfrost::inline post
