#pragma once

#include <vector>

#include "effects/sweep.h"

namespace hoarfrost {

// Things that stand on the frost, in the unit space.
struct Growths {
    std::vector<Site> sites;
    std::vector<vec3> axes;  // from the root to the tip, once full-grown

    void add(const Site& site, vec3 axis) {
        sites.push_back(site);
        axes.push_back(axis);
    }
};

struct FrostPlan {
    SweptShape shape;
    std::vector<float> shelter;  // as CrustData has it
    Growths crystals, icicles, glints;
};

}  // namespace hoarfrost
