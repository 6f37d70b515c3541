#pragma once

#include "assets/model.h"

namespace hoarfrost {

Model make_shape(Shape shape);

}  // namespace hoarfrost
