#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace hoarfrost::inline world {

// Fills a table of equally likely entries with indices into `weights`, each about as often as its weight asks, and
// returns the exact chance of each. An index that is too light gets none, and is left to BSDF sampling.
template <class Index>
std::vector<float> fill_inverse_cdf(std::span<const float> weights, std::span<Index> table) {
    std::vector<float> chances(weights.size());
    const double step = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(table.size());
    double passed = 0;
    size_t entry = 0;
    for (size_t index = 0; index < weights.size(); ++index) {
        passed += weights[index];
        const size_t first = entry;
        while (entry < table.size() && (static_cast<double>(entry) + 0.5) * step < passed) {
            table[entry++] = static_cast<Index>(index);
        }
        chances[index] = static_cast<float>(entry - first) / static_cast<float>(table.size());
    }
    return chances;
}

}  // namespace hoarfrost::inline world
