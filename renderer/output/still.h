#pragma once

#include <string>

#include "post/picture.h"
#include "scene/output_spec.h"

namespace hoarfrost {

// Writes an EXR, PNG or JPEG to `file`, whole or not at all. `spec.path` gives only the format.
// The same arguments give the same bytes. `fingerprint` is printable ASCII. Safe from any thread.
// Returns a sentence on what was given up to meet `spec.max_size`, or nothing.
// Throws IoError, or InputError if the limit cannot be met.
std::string write_still(const Path& file, const Picture& picture, const OutputSpec& spec,
                        const std::string& fingerprint);

struct Inspection {
    enum class State {
        missing,
        damaged,  // empty, cut short, changed since it was written, or not an image
        foreign,  // a readable image that hoarfrost did not write
        ours,
    };
    State state = State::missing;
    std::string fingerprint;  // if ours
    std::string reason;       // if not, such as "is empty": it follows the file's name in a message
};

// Decodes only files that are not ours. Safe from any thread. Throws IoError if the file cannot be read.
Inspection inspect(const Path& file);

// Such as "OpenImageIO 2.4.7".
std::string image_library();

}  // namespace hoarfrost
