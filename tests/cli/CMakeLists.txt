hoarfrost_tests(cli hoarfrost_core nlohmann_json::nlohmann_json)
add_dependencies(cli_tests hoarfrost)
target_compile_definitions(cli_tests PRIVATE HOARFROST_PROGRAM="$<TARGET_FILE:hoarfrost>")
