hoarfrost_tests(render hoarfrost_batch nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO SHARDS 4)
