#pragma once

#include <vector>

#include "effects/frost/values.h"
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
    Growths crystals, icicles, shards, glints;
    std::vector<Site> sources;  // of mist and motes
};

// The front that reaches each point, in x.
std::vector<vec2> crust_arrivals(const LayerContext& context, const FrostData& layer,
                                 const std::vector<FieldPoint>& points);
Progression crust_pace(const LayerContext& context, const FrostData& layer);

struct Frost;
// Mist and motes.
void add_cold_air(const Frost& frost, const LayerContext& context, Particles& particles);

}  // namespace hoarfrost
