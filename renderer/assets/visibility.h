#pragma once

#include <optional>
#include <vector>

#include "assets/model.h"

namespace hoarfrost::inline assets {

// Hides the colliders and lower levels of detail, which engines know by their names, unless nothing would be left.
void hide_helper_nodes(Model& model);

// For each node, whether it shows. `asked` is empty, or has the scene's wish for each.
// A node whose visibility the clip animates counts as showing.
std::vector<bool> shown_nodes(const Model& model, const std::vector<std::optional<bool>>& asked = {},
                              const Clip* clip = nullptr);

}  // namespace hoarfrost::inline assets
