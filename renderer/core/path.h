#pragma once

#include <filesystem>

namespace hoarfrost::inline core {

// Text goes into one and comes out through `string()` as UTF-8, or on Linux as whatever bytes the name has.
using Path = std::filesystem::path;

}  // namespace hoarfrost::inline core
