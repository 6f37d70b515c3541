# `cmake --install`, a Debian package with `cpack`, and the archive's launcher.

# The program looks for its data in share/hoarfrost above itself, so an installed tree can be moved. The build folder
# has links there.

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hoarfrost)
foreach(data ${PROJECT_SOURCE_DIR}/materials ${PROJECT_SOURCE_DIR}/godot ${PROJECT_SOURCE_DIR}/stores.yaml ${HOARFROST_FONTS})
    cmake_path(GET data FILENAME name)
    file(CREATE_LINK ${data} ${PROJECT_BINARY_DIR}/share/hoarfrost/${name} SYMBOLIC)
endforeach()

install(TARGETS hoarfrost)
install(DIRECTORY materials godot DESTINATION share/hoarfrost)
install(FILES stores.yaml docs/scene.schema.json DESTINATION share/hoarfrost)
foreach(font ${HOARFROST_FONTS})
    cmake_path(GET font FILENAME name)
    file(REAL_PATH ${font} font)
    install(FILES ${font} RENAME ${name} DESTINATION share/hoarfrost)
endforeach()
install(FILES packaging/hoarfrost.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/hoarfrost.bash RENAME hoarfrost
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY scripts/farm USE_SOURCE_PERMISSIONS DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The private folder holds the denoiser alone, so TBB and the C++ library stay the system's. It is called lib,
# because the libraries of the makers' release look for each other in ../lib.
if(HOARFROST_DENOISER_LIBRARIES)
    foreach(library ${HOARFROST_DENOISER_LIBRARIES})
        cmake_path(GET library PARENT_PATH folder)
        cmake_path(GET library STEM name)
        file(GLOB file_and_links ${folder}/${name}.so.*)
        install(FILES ${file_and_links} DESTINATION lib/hoarfrost/lib)
    endforeach()
    file(GLOB notices ${folder}/../share/doc/OpenImageDenoise/*.txt ${folder}/../doc/*.txt)
    install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/OpenImageDenoise)
    file(RELATIVE_PATH private_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/hoarfrost/lib)
    set_target_properties(hoarfrost PROPERTIES INSTALL_RPATH "$ORIGIN/${private_folder}")
endif()

# For scripts/archive.sh.
add_executable(launcher EXCLUDE_FROM_ALL packaging/launcher.cpp)
target_link_options(launcher PRIVATE -static)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hoarfrost authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Renders keyframed frost and dissolve sequences and store-ready turntables\non the CPU, alone or on a render farm.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, parallel, slurm-client")
include(CPack)
