find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GENERATE OUTPUT test_headers.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
target_link_libraries(test_headers PRIVATE hoarfrost_core GTest::gmock)
target_compile_options(test_headers PRIVATE -O0)
target_precompile_headers(test_headers PRIVATE ${HOARFROST_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)

set(HOARFROST_ORIGINAL_SHADERS ${PROJECT_SOURCE_DIR}/../shared/effects
    CACHE PATH "Holds frost-original.txt and dissolve-original.txt, for the tests that run them")
add_compile_definitions(HOARFROST_ORIGINAL_SHADERS="${HOARFROST_ORIGINAL_SHADERS}")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
