# hoarfrost_require(PACKAGE LEAST_VERSION): find_package's own test would also refuse a newer major version.
macro(hoarfrost_require package least)
    find_package(${package} REQUIRED)
    hoarfrost_require_version(${package} "${${package}_VERSION}" ${least})
    string(APPEND HOARFROST_LIBRARY_VERSIONS " ${package}-${${package}_VERSION}")
endmacro()

function(hoarfrost_require_version name found least)
    if(found VERSION_LESS least)
        message(FATAL_ERROR "hoarfrost needs ${name} ${least} or later, but found ${found}. "
                            "Install a newer one, and name its folder in CMAKE_PREFIX_PATH; or use the archive "
                            "that scripts/archive.sh makes on a newer system.")
    endif()
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    hoarfrost_require_version(GCC ${CMAKE_CXX_COMPILER_VERSION} 16)
endif()
# The libraries' least versions are Debian 12's, the oldest that are tested.
hoarfrost_require(assimp 5.2)
hoarfrost_require(CLI11 2.1)
hoarfrost_require(draco 1.5)
hoarfrost_require(embree 3.13)
hoarfrost_require(fmt 9.1)
hoarfrost_require(glm 0.9.9.8)
hoarfrost_require(hwy 1.0.3)
hoarfrost_require(meshoptimizer 0.18)
hoarfrost_require(nlohmann_json 3.11)
hoarfrost_require(OpenImageIO 2.4)
hoarfrost_require(TBB 2021.8)
hoarfrost_require(yaml-cpp 0.7)
find_package(Freetype REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(avif REQUIRED IMPORTED_TARGET libavif>=0.11)
pkg_check_modules(ocio REQUIRED IMPORTED_TARGET OpenColorIO>=2.1)
pkg_check_modules(raqm REQUIRED IMPORTED_TARGET raqm>=0.7)
# Its -pthread would keep the precompiled header from being used.
set_target_properties(PkgConfig::raqm PROPERTIES INTERFACE_COMPILE_OPTIONS "")
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp>=1.2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

# glslang's package file names these two without finding them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
hoarfrost_require(glslang 12)
find_package(SPIRV-Headers REQUIRED)
add_library(hoarfrost_shader_compiler INTERFACE)
target_link_libraries(hoarfrost_shader_compiler INTERFACE glslang::SPIRV glslang::glslang
                      glslang::glslang-default-resource-limits SPIRV-Tools-opt)

if(NOT TARGET yaml-cpp::yaml-cpp) # before 0.8
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# The fonts of labels and titles, where Debian, Fedora, Arch and openSUSE keep them.
foreach(name DejaVuSans DejaVuSans-Bold)
    find_file(HOARFROST_${name} ${name}.ttf REQUIRED
              PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF truetype PATHS /usr/share/fonts)
    list(APPEND HOARFROST_FONTS ${HOARFROST_${name}})
endforeach()

# The denoiser is optional: an installed one, or the one that scripts/setup-denoiser.sh fetched.
set(fetched_denoiser ${PROJECT_SOURCE_DIR}/.deps/oidn)
if(HOARFROST_DENOISER)
    find_package(OpenImageDenoise 2.3 QUIET PATHS ${fetched_denoiser})
endif()
if(OpenImageDenoise_FOUND)
    cmake_path(IS_PREFIX fetched_denoiser ${OpenImageDenoise_DIR} denoiser_is_fetched)
    if(denoiser_is_fetched)
        file(GLOB HOARFROST_DENOISER_LIBRARIES ${fetched_denoiser}/lib/libOpenImageDenoise*.so.*.*.*)
    endif()
endif()
