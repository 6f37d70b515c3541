#include "platform/signals.h"

#include <semaphore.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "platform/atomic_file.h"

namespace hoarfrost::inline platform {
namespace {

// Reading a model or denoising cannot be interrupted, and the promise is to be gone within 2 s.
constexpr std::chrono::milliseconds grace{1200};

std::atomic<bool> stop = false;
std::atomic<int> received = 0;
sem_t alarm_bell;

void request_stop(int number) {
    int none = 0;
    received.compare_exchange_strong(none, number);
    stop = true;
    sem_post(&alarm_bell);
}

// A temporary that is still open counts as abandoned once its lock is given up.
void abandon_open_files() {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
        const Path file = read_symlink(entry.path(), error);
        const int descriptor = std::stoi(entry.path().filename());
        if (descriptor <= STDERR_FILENO || !file.filename().string().starts_with('.')) continue;
        flock(descriptor, LOCK_UN);
        clear_abandoned_files(file.parent_path());
    }
}

void enforce_stop() {
    while (!stop) sem_wait(&alarm_bell);
    std::this_thread::sleep_for(grace);
    abandon_open_files();
    _exit(128 + received);
}

}  // namespace

const std::atomic<bool>& watch_signals() {
    sem_init(&alarm_bell, 0, 0);
    std::thread(enforce_stop).detach();
    // A daemon may have left it ignored, which hides how our children end.
    std::signal(SIGCHLD, SIG_DFL);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGTERM, request_stop);
    std::signal(SIGINT, request_stop);
    if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
    return stop;
}

const std::atomic<bool>& stop_flag() { return stop; }

int stopping_signal() { return received; }

const char* signal_name(int number) { return strsignal(number); }

}  // namespace hoarfrost::inline platform
