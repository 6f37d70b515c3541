#pragma once

#include <memory>
#include <string>

#include "assets/library.h"
#include "scene/writing.h"
#include "studio/request.h"
#include "studio/staging.h"

namespace hoarfrost::inline studio {

// A model, read and studied.
struct Exhibit {
    std::string name;
    std::vector<std::string> node_names;
    SceneData object;  // yet to be placed
    Shown shown;
    Staging staging;
    Bounds bounds;  // once turned by the staging
};

// An `upright` one is staged like any other, whatever its shape. Throws InputError.
Exhibit exhibit_of(const TurntableRequest& request, const Path& file, const std::string& name, AssetLibrary& assets,
                   bool upright);

// Throws InputError for a pattern that hid nothing in any of them.
void require_hidden_nodes(const TurntableRequest& request, const std::vector<Exhibit>& exhibits);

// Its object, standing on the origin, with its clip fitted to a loop.
SceneData standing(const Exhibit& exhibit, int frames, float fps);

// The radius and height of the cylinder that it turns in.
vec2 swept_cylinder(const Exhibit& exhibit);

}  // namespace hoarfrost::inline studio
