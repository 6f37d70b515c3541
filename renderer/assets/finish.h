#pragma once

#include "assets/library.h"

namespace hoarfrost {

// Checks a primitive fresh from a file, whose arrays are as long as each other, and repairs what has an obvious repair.
void clean_primitive(Primitive& primitive);

// The last step of every loader, once the primitives are clean: names, tangents, units, and checks of the whole.
// A primitive whose material is -1 gets a neutral one.
void finish_model(Model& model, const ModelOptions& options);

// The matrix that stands a file with this up axis on Y.
mat4 y_up_from(UpAxis axis);

}  // namespace hoarfrost
