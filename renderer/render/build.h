#pragma once

#include <string>

namespace hoarfrost {

// Of this program's sources, compiler and flags, and of the loaded libraries that shape a picture.
std::string build_hash(bool with_denoiser);

}  // namespace hoarfrost
