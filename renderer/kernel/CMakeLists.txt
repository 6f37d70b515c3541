add_library(hoarfrost_kernel_data INTERFACE)
target_link_libraries(hoarfrost_kernel_data INTERFACE hoarfrost_assets embree)
target_compile_definitions(hoarfrost_kernel_data INTERFACE HOARFROST_EMBREE_VERSION=${embree_VERSION_MAJOR})

# hoarfrost_isa(NAME LANES FLAG...): the settings that compile kernel code for one instruction set.
function(hoarfrost_isa name lanes)
    add_library(isa_${name} INTERFACE)
    target_link_libraries(isa_${name} INTERFACE hoarfrost_kernel_data)
    target_include_directories(isa_${name} SYSTEM INTERFACE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
    # Without HWY_DISABLE_PCLMUL_AES, Highway falls back to SSSE3 whatever else the flags allow.
    target_compile_definitions(isa_${name} INTERFACE HOARFROST_ISA=${name} HOARFROST_ISA_NAME="${name}"
                               HOARFROST_LANES=${lanes} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
    # Registers are left unset where a flag says that they are not read, which GCC cannot follow.
    target_compile_options(isa_${name} INTERFACE ${ARGN} -fno-strict-aliasing
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

    add_library(kernel_${name} OBJECT entry.cpp)
    target_link_libraries(kernel_${name} PRIVATE isa_${name})
    target_sources(hoarfrost_kernel PRIVATE $<TARGET_OBJECTS:kernel_${name}>)
    set_property(GLOBAL APPEND PROPERTY HOARFROST_ISAS ${name})
endfunction()

add_library(hoarfrost_kernel STATIC dispatch.cpp sampling.cpp)
target_link_libraries(hoarfrost_kernel PUBLIC hoarfrost_kernel_data)

# The baseline comes first, so that the linker keeps its copy of any library function that all three use.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mf16c)
    hoarfrost_isa(baseline 4 -mssse3)
    hoarfrost_isa(avx2 8 ${avx2_flags})
    hoarfrost_isa(avx512 16 ${avx2_flags} -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl)
else()
    hoarfrost_isa(baseline 4)
endif()
