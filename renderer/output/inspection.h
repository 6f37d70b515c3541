#pragma once

#include <string>

#include "output/stamp.h"
#include "platform/files.h"

namespace hoarfrost::inline output {

// What stands in an output's place, told from the file alone.
struct Inspection {
    enum class State {
        missing,
        torn,     // empty, or what is left of a write of ours that did not finish
        ours,     // and untouched
        foreign,  // anything else, which may be somebody's work
    };
    State state = State::missing;
    std::string reason;     // unless ours, such as "is empty": it follows the file's name in a message
    Provenance provenance;  // if ours
    // Of a movie or scene that 0.1.0 wrote, which has no checksum to show that it is untouched.
    std::string unproven_hash;
};

// Safe from any thread. Throws IoError if the file cannot be read, or is a folder or a device.
Inspection inspect(const Path& file);

}  // namespace hoarfrost::inline output
