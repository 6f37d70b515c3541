hoarfrost_layer(output hoarfrost_post)
target_link_libraries(hoarfrost_output PRIVATE OpenImageIO::OpenImageIO Freetype::Freetype ZLIB::ZLIB)
