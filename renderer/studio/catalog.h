#pragma once

#include <vector>

#include "studio/exhibit.h"

namespace hoarfrost::inline studio {

struct CatalogLayout {
    bool fills_cells = false;  // each model is as large as its cell, and not at one scale with the others
    bool labels = false;
};

// One picture of them all, in order of name, on one floor. They must be upright.
SceneData catalog_scene(const TurntableRequest& request, const CatalogLayout& layout, std::vector<Exhibit> exhibits,
                        std::string name);

}  // namespace hoarfrost::inline studio
