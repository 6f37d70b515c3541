#pragma once

#include <string>

namespace hoarfrost::inline render {

// Of this program's sources, compiler and flags, and of the loaded libraries that shape a picture.
std::string build_hash(bool with_denoiser);

}  // namespace hoarfrost::inline render
