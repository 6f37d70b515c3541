#pragma once

#include "platform/process.h"
#include "platform/work_folder.h"

namespace hoarfrost::inline godot {

// The user's own Godot, run without a window on a project in a folder of ours. It sees none of their editor's settings
// or their games' saves.
class Engine {
public:
    // Without a name, HOARFROST_GODOT or one on PATH. Throws InputError if there is none, or it is too old.
    Engine(const std::optional<std::string>& program, const std::atomic<bool>& stop);

    const WorkFolder& folder() const { return folder_; }
    // It holds our scripts from the start.
    Path project() const { return folder_ / "project"; }
    static std::string script(std::string_view name);

    // `progress` gives a number that grows while it works. If that stands still for so many seconds, it is killed, and
    // the result is nothing.
    std::optional<ProcessResult> run(const std::vector<std::string>& arguments, double patience,
                                     const std::function<size_t(ProcessResult&)>& progress) const;

private:
    std::string program_;
    const std::atomic<bool>& stop_;
    WorkFolder folder_;
};

// The first few that it printed, each with its place, on lines of their own.
std::string errors_in(std::string_view log, std::string_view kind = "ERROR: ");

}  // namespace hoarfrost::inline godot
