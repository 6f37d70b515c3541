hoarfrost_tests(batch hoarfrost_batch nlohmann_json::nlohmann_json)
