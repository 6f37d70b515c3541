# Precompiled once for the layers and once for the tests. The target that does so must define no macro that its users lack.
set(HOARFROST_COMMON_HEADERS <algorithm> <chrono> <filesystem> <functional> <map> <memory> <set> <fmt/format.h> <glm/glm.hpp>)

# hoarfrost_layer(NAME LIBRARY...): the sources under this folder as the library hoarfrost_NAME.
function(hoarfrost_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(hoarfrost_${name} STATIC ${sources})
    target_link_libraries(hoarfrost_${name} PUBLIC ${ARGN})
    if(name STREQUAL core)
        target_precompile_headers(hoarfrost_core PRIVATE ${HOARFROST_COMMON_HEADERS} <tbb/parallel_for.h>)
    else()
        target_precompile_headers(hoarfrost_${name} REUSE_FROM hoarfrost_core)
    endif()
endfunction()

# hoarfrost_embed(TARGET FILE): the header FILE.h, with the file's text as a constant: a_b for a.b.
function(hoarfrost_embed target file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} constant)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${name}.h @ONLY
         CONTENT "#pragma once\ninline constexpr const char* @constant@ = R\"text(@text@\n)text\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# hoarfrost_tests(NAME LIBRARY... [SHARDS N]): the sources in this folder as the test program NAME_tests.
# One process, or N side by side, runs them all, because loading OpenImageIO takes longer than most tests do.
function(hoarfrost_tests name)
    cmake_parse_arguments(suite "" SHARDS "" ${ARGN})
    if(NOT suite_SHARDS)
        set(suite_SHARDS 1)
    endif()
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${suite_UNPARSED_ARGUMENTS} GTest::gmock GTest::gtest_main)
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name}_tests PRIVATE HOARFROST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(${name}_tests PRIVATE -O0)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
    foreach(shard RANGE 1 ${suite_SHARDS})
        math(EXPR index "${shard} - 1")
        add_test(NAME ${name}_${shard} COMMAND ${name}_tests --gtest_brief=1)
        set_tests_properties(${name}_${shard} PROPERTIES
                             ENVIRONMENT "GTEST_TOTAL_SHARDS=${suite_SHARDS};GTEST_SHARD_INDEX=${index}")
    endforeach()
endfunction()
