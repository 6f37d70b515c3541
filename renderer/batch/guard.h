#pragma once

#include <vector>

#include "core/files.h"

namespace hoarfrost {

// Throws InputError if an output is one of the inputs, by any name, or if two outputs are one file.
void protect_inputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs);

// Throws InputError for files that hoarfrost did not write, if there are any.
void refuse_foreign(const std::vector<Path>& files);

// Makes the files' folders, clears what killed workers left there, and throws IoError if a file could not be written.
void prepare_folders(const std::vector<Path>& files);

}  // namespace hoarfrost
