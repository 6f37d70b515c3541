#pragma once

#include <filesystem>

namespace hoarfrost {

using Path = std::filesystem::path;

}  // namespace hoarfrost
