#pragma once

#include <span>
#include <vector>

#include "assets/library.h"
#include "kernel/data/frame_data.h"

namespace hoarfrost::inline world {

// A layer stack as one of its layers finds it: with the surfaces that those below have made.
class StackBuilder {
public:
    struct Entry {
        int layer = 0;
        std::vector<int> on_material;  // the layers of its own material

        auto operator<=>(const Entry&) const = default;
    };

    StackBuilder(LayerStack& stack, std::vector<Surface>& surfaces, const Entry& entry, int pass, double frame,
                 AssetLibrary& assets);

    double frame() const { return frame_; }
    std::span<Surface> surfaces() { return {surfaces_.begin() + stack_.surface, surfaces_.end()}; }
    Surface& surface(int index) { return surfaces_[index]; }

    // Lays the layer's overlay on every surface so far. One that `lights` has its front's glow sampled.
    void cover(bool lights = false);
    // These return the new surface. `in_pass` makes it show in the layer's pass.
    int add(const Material& material, Surface::Role role = Surface::Role::plain, bool in_pass = false);
    // The layer's own material, under that material's layers.
    int add(const MaterialSpec& material);
    void cut(std::vector<Cut::Region> regions, int inside = Cut::hole);

private:
    LayerStack& stack_;
    std::vector<Surface>& surfaces_;
    const Entry& entry_;
    int pass_;
    double frame_;
    AssetLibrary& assets_;
};

}  // namespace hoarfrost::inline world
