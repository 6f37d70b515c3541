hoarfrost_layer(assets hoarfrost_core)
target_link_libraries(hoarfrost_assets PRIVATE
    assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO
    PkgConfig::webp)
target_compile_definitions(hoarfrost_assets PRIVATE
    TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_EXTERNAL_IMAGE)
