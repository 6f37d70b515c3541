hoarfrost_layer(assets hoarfrost_scene)
target_link_libraries(hoarfrost_assets PRIVATE
    assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO
    PkgConfig::avif PkgConfig::webp ZLIB::ZLIB)
