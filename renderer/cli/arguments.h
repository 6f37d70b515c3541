#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/commands/import.h"
#include "batch/commands/render.h"
#include "batch/commands/turntables.h"
#include "batch/job/job.h"
#include "batch/progress.h"

namespace hoarfrost::inline cli {

// Everything that a command line can say. Each command takes only some of it.
struct Arguments {
    std::string command;
    std::optional<Path> directory;
    std::optional<int> threads;
    ProgressStyle progress = ProgressStyle::automatic;
    JobRequest job;  // for `encode` the scene is the pattern, and for `try-model` the model
    RenderOptions render;

    TurntableBatch turntable;  // for `catalog` and `inspect` too; without what the fields here give
    bool size_given = false;
    bool json = false;
    std::vector<std::string> captions;
    std::optional<std::string> store;

    ImportRequest import;  // without its source, frames and force, which the fields above give

    double fps = 25;
    std::string view = "neutral";
    std::optional<std::string> sweep;
    bool reference = false;

    std::optional<int> shards;
    bool wait = false;
    bool print = false;
    bool openjd = false;
    std::vector<std::string> site_options;
};

// Returns nothing if it has printed the help that was asked for. Throws InputError.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace hoarfrost::inline cli
