#pragma once

#include <filesystem>
#include <string>

namespace hoarfrost {

using Path = std::filesystem::path;

// The whole of an input file. Throws InputError naming the file and the cause.
std::string read_file(const Path& file);

}  // namespace hoarfrost
