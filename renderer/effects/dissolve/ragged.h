#pragma once

#include "effects/dissolve/dissolve.h"
#include "effects/dissolve/values.h"
#include "effects/sweep.h"

namespace hoarfrost {

struct BurnPlan {
    SweptShape shape;
    std::vector<Site> sources;  // of embers, flakes and smoke
    std::vector<Site> wicks;    // of flames
};

// Where a ragged front is at any time.
class BurnFront {
public:
    BurnFront(const Dissolve& dissolve, const LayerContext& context, const DissolveData& layer);

    float at(double frame) const;

private:
    const Dissolve& dissolve_;
    Progression pace_;
};

}  // namespace hoarfrost
