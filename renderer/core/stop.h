#pragma once

#include <atomic>
#include <stdexcept>

namespace hoarfrost::inline core {

// Thrown by work that was given a `stop` flag, soon after the flag is set. No file or process is left behind.
struct Stopped : std::runtime_error {
    Stopped() : std::runtime_error("stopped") {}
};

inline void throw_if_stopped(const std::atomic<bool>& stop) {
    if (stop) throw Stopped();
}

}  // namespace hoarfrost::inline core
