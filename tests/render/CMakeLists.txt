hoarfrost_effect(${CMAKE_CURRENT_SOURCE_DIR}/stripes)
hoarfrost_tests(render effect_stripes hoarfrost_render hoarfrost_world hoarfrost_studio hoarfrost_output
    nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO SHARDS 4)
