#include "world/shading/stack_builder.h"

#include <algorithm>

#include "world/shading/materials.h"

namespace hoarfrost::inline world {

StackBuilder::StackBuilder(LayerStack& stack, std::vector<Surface>& surfaces, const Entry& entry, int pass,
                           double frame, AssetLibrary& assets)
    : stack_(stack), surfaces_(surfaces), entry_(entry), pass_(pass), frame_(frame), assets_(assets) {}

void StackBuilder::cover(bool lights) {
    for (Surface& below : surfaces()) {
        below.overlays.push_back(entry_.layer);
        below.has_lit_overlay |= lights;
    }
}

int StackBuilder::add(const Material& material, Surface::Role role, bool in_pass) {
    Attributes attributes = surfaces_[stack_.surface].attributes;
    attributes.colors = false;
    surfaces_.push_back({.material = material, .attributes = attributes, .role = role, .pass = in_pass ? pass_ : -1});
    if (material.transmission > 0) stack_.kind = see_through_kind;
    return static_cast<int>(surfaces_.size()) - 1;
}

int StackBuilder::add(const MaterialSpec& material) {
    const int index = add(with_overrides({}, material, frame_, assets_));
    surfaces_[index].overlays = entry_.on_material;
    if (material.transmission.moves()) stack_.kind = see_through_kind;
    return index;
}

void StackBuilder::cut(std::vector<Cut::Region> regions, int inside) {
    const auto is_open = [](const Cut::Region& region) { return region.surface == Cut::hole || region.clear_is_hole; };
    const bool opens = inside != Cut::hole || std::ranges::any_of(regions, is_open);
    if (opens && stack_.kind == opaque_kind) stack_.kind = cut_kind;
    stack_.cuts.push_back({entry_.layer, std::move(regions), inside, opens});
}

}  // namespace hoarfrost::inline world
