hoarfrost_layer(render hoarfrost_assets)
target_link_libraries(hoarfrost_render PRIVATE hoarfrost_effects hoarfrost_post)
set_property(SOURCE frame_renderer.cpp PROPERTY COMPILE_DEFINITIONS HOARFROST_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE code CONFIGURE_DEPENDS ../*.cpp ../*.h ../*.txt)
set(tools "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS}")
add_custom_command(OUTPUT code_hash.h DEPENDS ${code} ${PROJECT_SOURCE_DIR}/CMakeLists.txt VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DTOOLS=${tools}${HOARFROST_LIBRARY_VERSIONS}"
                           -DHEADER=code_hash.h -P ${PROJECT_SOURCE_DIR}/cmake/code_hash.cmake)
target_sources(hoarfrost_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/code_hash.h)
target_include_directories(hoarfrost_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
