hoarfrost_layer(scene hoarfrost_core yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
