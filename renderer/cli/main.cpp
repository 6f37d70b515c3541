#include <new>

#include <fmt/format.h>

#include "cli/commands.h"
#include "core/error.h"
#include "platform/crash_guard.h"
#include "platform/memory.h"
#include "platform/signals.h"

int main(int count, char** words) {
    using namespace hoarfrost;
    return_large_blocks();
    CrashGuard::watch_for_crashes();
    const std::atomic<bool>& stop = watch_signals();
    std::optional<Progress> progress(ProgressStyle::automatic);
    const auto fail = [&](const std::string& message, int code) {
        // A signal reaches an encoder too, whose death is then not the news.
        const int signal = stopping_signal();
        progress->error(signal != 0 ? fmt::format("stopped ({}); finished frames are kept", signal_name(signal))
                                    : message);
        return signal != 0 ? 128 + signal : code;
    };
    try {
        const std::optional<Arguments> arguments = parse_arguments(count, words);
        if (!arguments) return 0;
        return run_command(*arguments, progress.emplace(arguments->progress), stop);
    } catch (const InputError& error) {
        return fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 1);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
