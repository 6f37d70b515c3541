#pragma once

#include <string>
#include <string_view>

#include "core/files.h"

namespace hoarfrost {

// 128 bits in hexadecimal, the same on every machine.
std::string hash_text(std::string_view text);

// Of the file's content. Throws InputError if it cannot be read.
std::string hash_file(const Path& file);

}  // namespace hoarfrost
