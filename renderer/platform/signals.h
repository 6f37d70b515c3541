#pragma once

#include <atomic>

namespace hoarfrost::inline platform {

// SIGTERM, SIGINT and SIGHUP set the flag returned, and end the program soon after if it has not ended itself.
// A closed pipe or a limit on file size becomes a failed write.
const std::atomic<bool>& watch_signals();

// That flag, for work that no caller can hand it to.
const std::atomic<bool>& stop_flag();

// The first such signal, or 0.
int stopping_signal();

// Such as "Terminated".
const char* signal_name(int number);

}  // namespace hoarfrost::inline platform
