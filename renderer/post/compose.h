#pragma once

#include "kernel/film.h"
#include "post/picture.h"
#include "post/view_transform.h"

namespace hoarfrost::inline post {

// Puts a film's light, shadows and bloom over the background, and applies the view transform. `catcher` is the
// film's catcher_effect, or empty.
Picture compose(const Film& film, const Image& catcher, const RenderSpec& render, const ViewTransform& view,
                const BackgroundSpec& background, double frame);

}  // namespace hoarfrost::inline post
