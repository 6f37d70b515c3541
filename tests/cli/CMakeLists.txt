hoarfrost_tests(cli hoarfrost_image nlohmann_json::nlohmann_json SHARDS 6)
add_dependencies(cli_tests hoarfrost)
target_compile_definitions(cli_tests PRIVATE HOARFROST_PROGRAM="$<TARGET_FILE:hoarfrost>"
                           HOARFROST_PRELOAD_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# Libraries that stand in for a faulty system.
file(GLOB preloads CONFIGURE_DEPENDS preload/*.cpp)
foreach(source ${preloads})
    cmake_path(GET source STEM name)
    add_library(${name} MODULE ${source})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:hoarfrost_kernel_data,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:hoarfrost_kernel_data,INTERFACE_COMPILE_DEFINITIONS>)
    add_dependencies(cli_tests ${name})
endforeach()
