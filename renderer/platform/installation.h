#pragma once

#include "platform/files.h"

namespace hoarfrost::inline platform {

// The file to run to start this program again.
Path own_program();

// The folder that holds materials/, stores.yaml and the fonts: the nearest share/hoarfrost above the running program.
// Throws IoError if there is none.
Path data_folder();

}  // namespace hoarfrost::inline platform
