hoarfrost_layer(output hoarfrost_post)
target_link_libraries(hoarfrost_output PRIVATE OpenImageIO::OpenImageIO Freetype::Freetype PkgConfig::raqm nlohmann_json::nlohmann_json
    ZLIB::ZLIB)
