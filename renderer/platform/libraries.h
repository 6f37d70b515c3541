#pragma once

#include <map>
#include <string>

namespace hoarfrost::inline platform {

// A hash of each shared library's content, by its file name.
using Libraries = std::map<std::string, std::string>;

Libraries loaded_libraries();

}  // namespace hoarfrost::inline platform
