#pragma once

#include <atomic>
#include <vector>

#include "batch/progress.h"

namespace hoarfrost::inline batch {

// Prints what is in a model, or a table of a pack. As JSON, it is always a list with all there is to say of each.
// Goes on past bad models, and then throws an InputError that names them.
void inspect_models(const std::vector<Path>& arguments, bool as_json, Progress& progress,
                    const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline batch
