#include "platform/wildcards.h"

#include <fnmatch.h>

namespace hoarfrost::inline platform {

bool matches_wildcards(const std::string& text, const std::string& pattern) {
    return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace hoarfrost::inline platform
