#pragma once

#include <string>

namespace hoarfrost::inline core {

// Prints "warning: MESSAGE" on stderr, once for each distinct message. Safe from any thread.
void warn(const std::string& message);

}  // namespace hoarfrost::inline core
