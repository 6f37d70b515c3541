#include "studio/named.h"

#include <strings.h>

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"

namespace hoarfrost {

size_t find_by_name(const std::string& where, const std::string& kind, const std::string& name,
                    const std::vector<std::string>& known) {
    if (const auto exact = std::ranges::find(known, name); exact != known.end()) return exact - known.begin();
    for (size_t i = 0; i < known.size(); ++i) {
        if (strcasecmp(known[i].c_str(), name.c_str()) == 0 || name == std::to_string(i)) return i;
    }
    if (known.empty()) throw InputError(fmt::format("{}: error: the model has no {}s", where, kind));
    throw InputError(
        fmt::format("{}: error: there is no {} '{}'; choose from '{}'", where, kind, name, fmt::join(known, "', '")));
}

}  // namespace hoarfrost
