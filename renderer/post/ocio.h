#pragma once

#include <functional>
#include <string>

#include "scene/scene.h"

namespace hoarfrost::inline post {

struct OcioView {
    // Its result is decoded as sRGB, so that the page can go on in linear light and the files hold the view's values.
    std::function<vec3(vec3)> apply;
    std::string identity;  // changes with the config's look-up tables too
};

// Throws InputError.
OcioView load_ocio_view(const ViewSpec& spec);

}  // namespace hoarfrost::inline post
