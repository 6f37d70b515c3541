#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stop.h"
#include "platform/files.h"

namespace hoarfrost::inline platform {

// Of this process's environment variables.
std::vector<std::string> environment_names();

// Looks on PATH, as a shell would.
std::optional<Path> find_program(const std::string& name);

struct ProcessResult {
    int status = 0;  // the exit code, or 128 + the signal that ended it
    std::string output;
    std::string errors;
};

// Gives the next piece of a program's input, valid until the next call, and an empty one at the end.
using Feed = std::function<std::string_view()>;

// For a program that may not end by itself. Whatever it starts is killed with it.
struct Supervision {
    std::vector<std::string> variables;  // NAME=VALUE, over ours
    // Called often, with what it has said so far. It may take text out of that, or throw.
    std::function<void(ProcessResult&)> watch;
};

// Runs a program, never through a shell, and waits for it. `arguments[0]` is looked up on PATH.
// Throws IoError if it cannot start. Once `stop` is set, kills it and throws Stopped.
ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop,
                          std::string_view input = {});
ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop, const Feed& feed);
ProcessResult run_process(const std::vector<std::string>& arguments, const std::atomic<bool>& stop,
                          const Supervision& supervision);

}  // namespace hoarfrost::inline platform
