#include "core/log.h"

#include <mutex>
#include <set>

#include <fmt/core.h>

namespace hoarfrost {

void warn(const std::string& message) {
    static std::mutex mutex;
    static std::set<std::string> said;
    const std::lock_guard lock(mutex);
    if (said.insert(message).second) fmt::print(stderr, "warning: {}\n", message);
}

}  // namespace hoarfrost
