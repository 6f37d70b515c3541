#pragma once

#include <csignal>
#include <string>

namespace hoarfrost::inline platform {

// Hold one while another library parses a user's file. If that crashes this thread, even by overflowing its stack,
// the program names the file and exits as for any bad input.
class CrashGuard {
public:
    explicit CrashGuard(const std::string& file);
    CrashGuard(const CrashGuard&) = delete;
    CrashGuard& operator=(const CrashGuard&) = delete;
    ~CrashGuard();

    // Until a program calls this, guards do nothing.
    static void watch_for_crashes();

private:
    std::string message_;
    const std::string* outer_message_;
    std::string stack_;
    stack_t outer_stack_{};
};

}  // namespace hoarfrost::inline platform
