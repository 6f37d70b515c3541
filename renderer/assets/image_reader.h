#pragma once

#include <string>
#include <string_view>

#include "assets/library.h"

namespace hoarfrost::inline assets {

// The extension of `name` is only a first guess at the format. Errors give the cause alone.
Texture decode_texture(std::string_view bytes, const std::string& name, TextureRole role);
Image decode_environment(std::string_view bytes, const std::string& name);

}  // namespace hoarfrost::inline assets
