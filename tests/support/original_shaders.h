#pragma once

#include <string>

#include "platform/files.h"

namespace hoarfrost::testing {

// The published frost or dissolve shader, from the page that was saved as NAME-original.txt. Empty without that file,
// which is not ours to hand out.
inline std::string original_shader(const std::string& name) {
    const Path file = Path(HOARFROST_ORIGINAL_SHADERS) / (name + "-original.txt");
    if (!is_file(file)) return "";
    const std::string page = read_file(file), heading = "Shader code";
    const size_t start = page.find(heading) + heading.size();
    return page.substr(start, page.rfind('}') + 1 - start);
}

}  // namespace hoarfrost::testing
