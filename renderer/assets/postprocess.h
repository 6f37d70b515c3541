#pragma once

#include <functional>

#include "assets/library.h"

namespace hoarfrost::inline assets {

// For each of our two UV sets, the file's set that a material needs there, or -1.
using UvSources = std::array<int, 2>;

// Renumbers the UV sets of a material's slots: 0 and 1 keep their places, and a later set takes one that is free.
UvSources fit_uv_sets(std::vector<TextureSlot*> slots);

// Checks a primitive fresh from a file, whose arrays are as long as each other, and repairs what has an obvious repair.
void clean_primitive(Primitive& primitive);

// The last step of every loader, once the primitives are clean: names, tangents, units, and checks of the whole.
// A primitive whose material is -1 gets a neutral one.
void finish_model(Model& model, const ModelOptions& options);

// In parallel.
void for_each_primitive(Model& model, const std::function<void(Primitive&)>& action);

inline Material neutral_material() { return {.name = "default", .color = vec3(0.6f)}; }

// The matrix that stands a file with this up axis on Y.
mat4 y_up_from(UpAxis axis);

}  // namespace hoarfrost::inline assets
