hoarfrost_layer(scene hoarfrost_core yaml-cpp nlohmann_json::nlohmann_json)

# Programs in the build folder find the presets as installed ones do: in share/hoarfrost above them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hoarfrost)
foreach(data materials stores.yaml)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${data} ${PROJECT_BINARY_DIR}/share/hoarfrost/${data} SYMBOLIC)
endforeach()
