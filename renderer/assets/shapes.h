#pragma once

#include "assets/model.h"

namespace hoarfrost::inline assets {

Model make_shape(Shape shape);

}  // namespace hoarfrost::inline assets
