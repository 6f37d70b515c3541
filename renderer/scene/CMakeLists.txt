hoarfrost_layer(scene hoarfrost_image yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
