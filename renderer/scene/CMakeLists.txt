hoarfrost_layer(scene hoarfrost_image yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)

file(READ reference_introduction.md introduction)
file(CONFIGURE OUTPUT reference_introduction.h @ONLY
     CONTENT "inline constexpr const char* reference_introduction = R\"md(@introduction@\n)md\";\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference_introduction.md)
target_include_directories(hoarfrost_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
