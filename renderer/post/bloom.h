#pragma once

#include "image/image.h"

namespace hoarfrost::inline post {

struct Bloom {
    float strength = 0;
    float threshold = 1;
    float radius = 0;  // in pixels
};

// The glow around whatever is brighter than the threshold; empty when nothing is.
Image bloom_of(const Image& light, const Bloom& bloom);

}  // namespace hoarfrost::inline post
