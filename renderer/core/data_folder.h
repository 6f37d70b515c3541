#pragma once

#include "core/files.h"

namespace hoarfrost {

// The folder that holds materials/ and stores.yaml: the nearest share/hoarfrost above the running program.
// Throws IoError if there is none.
Path data_folder();

}  // namespace hoarfrost
