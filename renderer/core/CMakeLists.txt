hoarfrost_layer(core fmt::fmt glm::glm TBB::tbb PkgConfig::xxhash)
target_include_directories(hoarfrost_core PUBLIC ${PROJECT_SOURCE_DIR}/renderer)
