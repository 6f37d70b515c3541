#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "batch/job/replacement.h"
#include "batch/progress.h"
#include "output/stores.h"
#include "studio/turntable.h"

namespace hoarfrost::inline batch {

struct TurntableBatch {
    std::vector<Path> models;
    TurntableRequest request;   // for every model
    bool frames_given = false;  // so a store's limit on duration refuses them, and does not shorten the turn
    std::vector<Path> outputs;  // "{name}" stands for the model's
    std::optional<Path> scene_file;
    std::optional<Store> store;
    std::optional<uint64_t> max_size;
    std::vector<std::string> settings;
    Force force;
    std::vector<Path> other_inputs;
    // A command that reads the model named after it, and prints the files that it read, each ended by a zero byte.
    // In a batch it runs first, and takes an importer's crash for us.
    std::vector<std::string> trial_import;
};

// What "{name}" stands for: each file's stem, with its folder, extension or a number where two are alike.
std::vector<std::string> model_names(const std::vector<Path>& models);

// Gives `made` each finished output. Goes on past bad models, and then throws an InputError that names them.
void make_turntables(const TurntableBatch& batch, const std::function<void(const Path&)>& made, Progress& progress,
                     const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
