#include "core/log.h"

#include <cstdio>
#include <mutex>
#include <set>

namespace hoarfrost::inline core {

void warn(const std::string& message) {
    static std::mutex mutex;
    static std::set<std::string> said;
    const std::lock_guard lock(mutex);
    if (said.insert(message).second) std::fputs(("warning: " + message + "\n").c_str(), stderr);
}

}  // namespace hoarfrost::inline core
