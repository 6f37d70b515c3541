#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace hoarfrost::inline scene {

// A scene that a program builds, with the keys of a scene file. Its text may hold any bytes.
using SceneData = nlohmann::ordered_json;

std::string to_yaml(const SceneData& scene);

}  // namespace hoarfrost::inline scene
