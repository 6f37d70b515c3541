hoarfrost_tests(assets hoarfrost_assets
    draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO PkgConfig::avif
    ZLIB::ZLIB)
