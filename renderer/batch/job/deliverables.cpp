#include "batch/job/deliverables.h"

#include <algorithm>

#include "batch/job/job.h"

namespace hoarfrost::inline batch {
namespace {

Delivery delivery(const Path& file, const Deliverable& terms) {
    return {{.path = file, .max_size = terms.max_size, .keep_dimensions = terms.size != ivec2(0)}, terms};
}

std::vector<Delivery> for_store(const Path& output, const Store& store) {
    const std::vector<Deliverable>& all = store.deliverables;
    std::vector<Delivery> chosen;
    if (!output.has_extension()) {
        for (const Deliverable& terms : all) chosen.push_back(delivery(terms.path(output), terms));
        return chosen;
    }
    const Format format = format_of(output);
    if (!is_movie(format) && has_frame_number(output)) return {delivery(output, {.size = all.front().size})};
    for (const Deliverable& terms : all) {
        if (terms.format == format) chosen.push_back(delivery(terms.path(output), terms));
    }
    if (chosen.size() > 1) return chosen;
    if (chosen.size() == 1) return {delivery(output, chosen.front().terms)};
    const auto alike =
        std::ranges::find(all, is_movie(format), [](const Deliverable& terms) { return is_movie(terms.format); });
    return {delivery(output, alike != all.end() ? *alike : Deliverable{.size = all.front().size})};
}

}  // namespace

std::vector<Delivery> plan_deliveries(const std::vector<Path>& outputs, const std::optional<Store>& store,
                                      std::optional<uint64_t> max_size) {
    std::vector<Delivery> deliveries;
    for (const Path& output : outputs) {
        if (store) deliveries.append_range(for_store(output, *store));
        if (!store) deliveries.push_back(delivery(output, {}));
    }
    for (Delivery& one : deliveries) one.terms.format = format_of(one.output.path);
    if (max_size) {
        std::vector<OutputSpec> specs(deliveries.size());
        std::ranges::transform(deliveries, specs.begin(), &Delivery::output);
        limit_sizes(specs, *max_size);
        for (size_t i = 0; i < specs.size(); ++i) deliveries[i].output = specs[i];
    }
    return deliveries;
}

}  // namespace hoarfrost::inline batch
