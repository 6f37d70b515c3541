#pragma once

#include "world/shading/effect.h"

namespace hoarfrost::inline world {

// What an effect's values follow from, but for the shape that it lies on.
struct Moment {
    std::span<const double> frames;
    float fps;
    CameraData camera;
    ivec2 size;
    AssetLibrary& assets;
};

// An effect that can be a whole material, and move vertices. As a layer it is an overlay if it can be, and else the
// material of a copy of the mesh: a shell.
class SurfaceEffect : public Effect {
public:
    struct Traits {
        bool has_alpha = false;
        bool blends = false;  // between hole and solid
        bool glows = false;
        bool reshapes = false;
        bool needs_shell = false;
        bool shows_front = true, shows_back = false;
        bool reads_tangents = false;
        bool reads_model = false;  // the maps of the material that it covers or replaces
    };

    virtual std::shared_ptr<const void> values_at(const Moment& moment) const = 0;

    Traits traits;
};

// Null for any other effect.
inline const SurfaceEffect* surface_effect_of(const Layer* layer) { return dynamic_cast<const SurfaceEffect*>(layer); }

}  // namespace hoarfrost::inline world
