#pragma once

#include <atomic>

#include "cli/arguments.h"

namespace hoarfrost::inline cli {

// Runs the command and prints its results. Returns the exit code, or throws.
int run_command(const Arguments& arguments, Progress& progress, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline cli
