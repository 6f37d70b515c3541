hoarfrost_layer(output hoarfrost_core hoarfrost_scene)
target_link_libraries(hoarfrost_output PRIVATE OpenImageIO::OpenImageIO Freetype::Freetype ZLIB::ZLIB)
