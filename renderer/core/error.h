#pragma once

#include <stdexcept>

namespace hoarfrost::inline core {

// A bad command, scene or asset. Trying again cannot help: exit code 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The machine failed us (disk, encoder, scheduler). Trying again may help: exit code 1.
struct IoError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace hoarfrost::inline core
