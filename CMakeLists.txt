cmake_minimum_required(VERSION 4.4)
project(hoarfrost VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Batch path tracer for frost and dissolve effects")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(HOARFROST_TESTS "Build the tests" ON)
option(HOARFROST_DENOISER "Use Open Image Denoise if it is found" ON)

# Most of a file's compile time goes to the headers that all share, so each folder is one translation unit.
option(CMAKE_UNITY_BUILD "Compile each folder's files together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The frost's hash is exact only while the compiler fuses no multiply with an add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# Each may include only those before it, which scripts/lint.sh checks.
foreach(layer core platform image scene godot assets kernel world effects post render output studio batch cli)
    add_subdirectory(renderer/${layer})
endforeach()

include(cmake/packaging.cmake)

if(HOARFROST_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
