#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "batch/job/replacement.h"
#include "batch/progress.h"
#include "output/stores.h"
#include "studio/catalog.h"
#include "studio/turntable.h"

namespace hoarfrost::inline batch {

struct TurntableBatch {
    enum class Kind { each, reel, catalog };

    Kind kind = Kind::each;
    CatalogLayout layout;
    bool same_scale = false;
    bool sheet = false;
    std::optional<int> poster_frame;
    std::vector<Path> models;   // files and folders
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

// Gives `made` each finished output. Goes on past bad models, and then throws an InputError that names them.
void make_turntables(const TurntableBatch& asked, const std::function<void(const Path&)>& made, Progress& progress,
                     const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
