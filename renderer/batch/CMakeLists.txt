hoarfrost_layer(batch hoarfrost_output hoarfrost_post hoarfrost_kernel hoarfrost_world hoarfrost_studio
                hoarfrost_assets hoarfrost_scene hoarfrost_core)
target_link_libraries(hoarfrost_batch PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
set_property(SOURCE job.cpp PROPERTY COMPILE_DEFINITIONS HOARFROST_VERSION="${PROJECT_VERSION}")
