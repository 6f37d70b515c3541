#pragma once

#include <optional>
#include <vector>

#include "output/stores.h"

namespace hoarfrost::inline batch {

// A file to make, and the terms that a store sets for it.
struct Delivery {
    OutputSpec output;
    Deliverable terms;  // all free without a store
};

// What `-o output` asks for. With a store, an extension picks the deliverables of that format, or else takes the terms
// of the nearest one; a name without a format's extension picks them all. `max_size` replaces the store's limits.
std::vector<Delivery> plan_deliveries(const std::vector<Path>& outputs, const std::optional<Store>& store,
                                      std::optional<uint64_t> max_size);

}  // namespace hoarfrost::inline batch
