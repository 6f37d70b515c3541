#include "platform/crash_guard.h"

#include <unistd.h>

#include <utility>

#include <fmt/format.h>

namespace hoarfrost::inline platform {
namespace {

constexpr int bad_input = 2;
constexpr size_t handler_stack_bytes = 1 << 16;

thread_local const std::string* current_message = nullptr;

// The handler has been reset by now, so an unguarded crash ends the program in the usual way.
void on_crash(int signal) {
    if (current_message == nullptr) return void(std::raise(signal));
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, current_message->data(), current_message->size());
    _exit(bad_input);
}

}  // namespace

CrashGuard::CrashGuard(const std::string& file)
    : message_(
          fmt::format("error: {}: the file is corrupt or too deeply nested for its reader; export it again\n", file)),
      outer_message_(std::exchange(current_message, &message_)),
      stack_(handler_stack_bytes, '\0') {
    const stack_t stack{.ss_sp = stack_.data(), .ss_size = stack_.size()};
    sigaltstack(&stack, &outer_stack_);
}

CrashGuard::~CrashGuard() {
    sigaltstack(&outer_stack_, nullptr);
    current_message = outer_message_;
}

void CrashGuard::watch_for_crashes() {
    struct sigaction action{};
    action.sa_handler = on_crash;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace hoarfrost::inline platform
