#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/output_spec.h"

namespace hoarfrost::inline output {

// One file that a store asks for.
struct Deliverable {
    std::string suffix;           // follows the stem of the output's name, such as "-card"; may be empty
    std::string extension;        // such as ".gif"
    Format format = Format::gif;  // is_movie tells a movie from a still
    ivec2 size{0};                // a side of 0 is left free by the store
    std::optional<uint64_t> max_size;
    std::optional<double> max_seconds;

    // `base` with this suffix and extension: "out/crate.gif" gives "out/crate-card.png".
    Path path(const Path& base) const;
};

struct Store {
    std::string name;
    std::vector<Deliverable> deliverables;  // never empty; the main one is first
};

// A store in the installed stores.yaml, or the path of a YAML file that holds one store's list.
// Throws InputError, which lists the known names or gives the place of the mistake.
Store load_store(const std::string& name_or_file);

}  // namespace hoarfrost::inline output
