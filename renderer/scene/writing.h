#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "scene/reading/node.h"

namespace hoarfrost::inline scene {

// A scene that a program builds, with the keys of a scene file. Its text may hold any bytes.
using SceneData = nlohmann::ordered_json;

std::string to_yaml(const SceneData& scene);

reading::Node to_node(const SceneData& value);
SceneData to_data(const reading::Node& node);

}  // namespace hoarfrost::inline scene
