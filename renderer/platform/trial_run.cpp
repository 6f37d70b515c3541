#include "platform/trial_run.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.h"
#include "platform/memory.h"

namespace hoarfrost::inline platform {
namespace {

[[noreturn]] void run_as_child(const std::function<void()>& work, double seconds) {
    const auto most = static_cast<rlim_t>(std::ceil(seconds));
    const rlimit time{most, most + 1}, no_core{0, 0};
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    try {
        work();
    } catch (...) {
        _exit(0);
    }
    _exit(0);
}

}  // namespace

TrialEnd trial_run(const std::function<void()>& work, const TrialLimits& limits) {
    const double most_bytes = memory_use().now + limits.bytes;
    const pid_t child = fork();
    if (child < 0) throw IoError("cannot start a process: " + std::generic_category().message(errno));
    if (child == 0) run_as_child(work, limits.seconds);

    // Watched, because a limit on address space would count what allocators only reserve.
    bool too_large = false;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        too_large = too_large || (memory_use(child).now > most_bytes && kill(child, SIGKILL) == 0);
        poll(nullptr, 0, 1);
    }
    if (too_large) return TrialEnd::too_large;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return TrialEnd::too_slow;
    return status == 0 ? TrialEnd::returned : TrialEnd::crashed;
}

TrialEnd trial_run(const std::function<std::string()>& work, const TrialLimits& limits, std::string& result) {
    const auto close = [](FILE* file) { std::fclose(file); };
    const std::unique_ptr<FILE, decltype(close)> shared(fdopen(memfd_create("result", MFD_CLOEXEC), "w+"));
    if (!shared) throw IoError("cannot share memory with a process: " + std::generic_category().message(errno));
    const int file = fileno(shared.get());
    const TrialEnd end = trial_run(
        [&] {
            const std::string bytes = work();
            if (write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) _exit(1);
        },
        limits);
    result.resize(lseek(file, 0, SEEK_END));
    return pread(file, result.data(), result.size(), 0) == std::ssize(result) ? end : TrialEnd::crashed;
}

}  // namespace hoarfrost::inline platform
