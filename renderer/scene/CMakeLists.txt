hoarfrost_layer(scene hoarfrost_image yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
hoarfrost_embed(hoarfrost_scene ${CMAKE_CURRENT_SOURCE_DIR}/reference_introduction.md)
hoarfrost_embed(hoarfrost_scene ${CMAKE_CURRENT_SOURCE_DIR}/reading/visual_nodes.yaml)
