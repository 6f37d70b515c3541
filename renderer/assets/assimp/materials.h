#pragma once

#include <assimp/material.h>

#include "assets/phong_material.h"

namespace hoarfrost::inline assets::assimp {

PhongMaterial describe(const aiMaterial& source);

// The materials of the MTL files that an OBJ names. Assimp's own reader drops texture options and misreads Kd and Tr.
// Nothing if it names none.
std::optional<std::map<std::string, PhongMaterial>> read_material_libraries(std::string_view obj, const Path& file,
                                                                            AssetFiles& files);

}  // namespace hoarfrost::inline assets::assimp
