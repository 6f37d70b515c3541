# hoarfrost_effect(FOLDER): the library effect_NAME, which adds the effect in that folder to any program that links it.
# kernel.cpp is compiled for each instruction set and defines NAME_kernel(); the other sources define NAME_type().
# A dependencies.cmake there adds what else it needs.
function(hoarfrost_effect folder)
    cmake_path(GET folder FILENAME name)
    get_property(isas GLOBAL PROPERTY HOARFROST_ISAS)
    add_library(effect_${name}_kernels STATIC)
    set_property(TARGET effect_${name}_kernels PROPERTY LINKER_LANGUAGE CXX)
    foreach(isa ${isas})
        add_library(effect_${name}_${isa} OBJECT ${folder}/kernel.cpp)
        target_link_libraries(effect_${name}_${isa} PRIVATE isa_${isa})
        target_sources(effect_${name}_kernels PRIVATE $<TARGET_OBJECTS:effect_${name}_${isa}>)
        set_property(GLOBAL APPEND PROPERTY HOARFROST_OBJECTS_${isa} $<TARGET_OBJECTS:effect_${name}_${isa}>)
        string(APPEND declarations "namespace ${isa} {\nconst LayerKernel& ${name}_kernel();\n}\n")
        string(APPEND kernels "{\"${isa}\", ${isa}::${name}_kernel}, ")
    endforeach()

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/kernel.cpp$")
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/registration.cpp.in ${name}_registration.cpp @ONLY)
    add_library(effect_${name}_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}_registration.cpp)
    target_link_libraries(effect_${name}_objects PRIVATE effect_support)
    target_precompile_headers(effect_${name}_objects REUSE_FROM hoarfrost_core)

    # As objects, because a linker takes from an archive only what is called, and nothing calls an effect by name.
    add_library(effect_${name} INTERFACE)
    target_link_libraries(effect_${name} INTERFACE $<TARGET_OBJECTS:effect_${name}_objects> effect_support
                          effect_${name}_kernels)

    set(objects effect_${name}_objects)
    include(${folder}/dependencies.cmake OPTIONAL)
endfunction()

add_library(effect_support STATIC emitter.cpp sweep.cpp)
target_link_libraries(effect_support PUBLIC hoarfrost_world)
target_precompile_headers(effect_support REUSE_FROM hoarfrost_core)

add_library(hoarfrost_effects INTERFACE)
file(GLOB kernel_sources CONFIGURE_DEPENDS */kernel.cpp)
foreach(source ${kernel_sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    hoarfrost_effect(${folder})
    target_link_libraries(hoarfrost_effects INTERFACE effect_${name})
endforeach()
